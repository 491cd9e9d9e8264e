#include "sight/SphereTree.h"

#include <gmock/gmock.h>
#include <hwy/targets.h>
#include <osg/Vec3d>

#include <random>
#include <set>

namespace tests {
namespace {

using osgParticleLesson::SphereTree;

/// How far outside the sphere the segment passes. It is negative if the segment enters it.
double clearance(const SphereTree::Segment& segment, const osg::Vec4f& sphere) {
    const osg::Vec3d toCentre = osg::Vec3d(sphere.x(), sphere.y(), sphere.z()) - segment.start;
    const double along = std::clamp<double>(toCentre * segment.direction, 0.0, segment.length);
    return (toCentre - osg::Vec3d(segment.direction) * along).length() - sphere.w();
}

TEST(SphereTree, FindsWhatTestingEverySphereFinds) {
    std::mt19937 random(7);
    const auto between = [&](float low, float high) { return std::uniform_real_distribution(low, high)(random); };
    const auto within = [&](float side) {
        return osg::Vec3f{between(-side, side), between(-side, side), between(-side, side)};
    };
    std::size_t entered = 0;
    SphereTree tree;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        for (const std::size_t count : {9000, 0, 1, 15, 16, 17, 256, 257, 4097}) {
            // Every other cloud is flat, one is in clumps, and every seventh sphere has no radius.
            std::vector<osg::Vec4f> spheres(count);
            for (std::size_t index = 0; index < count; ++index) {
                spheres[index] = {within(20.0F), index % 7 == 6 ? 0.0F : between(0.1F, count < 20 ? 15.0F : 3.0F)};
                if (count % 2 == 0) spheres[index].z() = 2.0F;
                if (count == 257)
                    spheres[index] = spheres[index] * 0.05F + osg::Vec4f(10.0F * (index % 5) - 20.0F, 0, 0, 0);
            }
            for (int query = 0; query < 24; ++query) {
                if (query % 12 == 0)
                    tree.build(spheres, query == 0 ? SphereTree::Order::Hilbert : SphereTree::Order::Medians);
                SphereTree::Segment segment{within(15.0F), query % 12 < 2 ? osg::X_AXIS : within(1.0F), between(0, 60)};
                segment.direction.normalize();
                std::multiset<std::uint32_t> found;
                // The branches of any height together hold each sphere once.
                const std::uint32_t height = query % 5;
                for (std::uint32_t branch = 0; branch < tree.branchCount(height); ++branch) {
                    const osg::BoundingSphered bound = tree.boundOf({height, branch});
                    if (clearance(segment, {bound.center(), static_cast<float>(bound.radius())}) > 0.0) continue;
                    tree.forEachOn(segment, {height, branch}, [&](const std::uint32_t* indices, std::size_t met) {
                        found.insert(indices, indices + met);
                        return true;
                    });
                }
                // It may also find those on the line beyond the segment's ends.
                const SphereTree::Segment line{segment.start - segment.direction * 100.0F, segment.direction, 200.0F};
                for (std::uint32_t index = 0; index < count; ++index) {
                    const bool isEntered = clearance(segment, spheres[index]) < -1e-2;
                    const bool isNearLine = spheres[index].w() > 0.0F && clearance(line, spheres[index]) < 1e-2;
                    ASSERT_GE(found.count(index), isEntered ? 1U : 0U) << hwy::TargetName(target) << " " << count;
                    ASSERT_LE(found.count(index), isNearLine ? 1U : 0U) << hwy::TargetName(target) << " " << count;
                    entered += isEntered ? 1 : 0;
                }
            }
        }
    }
    hwy::SetSupportedTargetsForTest(0);
    EXPECT_GT(entered, 500U);
}

} // namespace
} // namespace tests
