#include "light/SceneLight.h"
#include "support/Effects.h"

#include <random>

namespace tests {
namespace {

/// Sums the density along the way to the sun in small steps. A puff is a ball that thins towards its surface.
double marchToSun(const SceneLight& scene, const osg::Vec3d& from, const osg::Vec3d& towardsSun) {
    double depth = 0.0;
    for (std::size_t index = 0; index < scene.count(); ++index) {
        for (const Puff& puff : scene.node(index).puffs) {
            const osg::Vec3d toCenter = scene.node(index).origin + puff.place - from;
            if ((toCenter ^ towardsSun).length() > puff.radius) continue;
            const double peak = puff.crossSection * 105.0 / (32.0 * osg::PI * std::pow(puff.radius, 3));
            const double step = puff.radius / 20.0;
            for (int sample = -20; sample < 20; ++sample) {
                const double along = toCenter * towardsSun + (sample + 0.5) * step;
                const double inside = 1.0 - (toCenter - towardsSun * along).length2() / (puff.radius * puff.radius);
                if (along > 0.0 && inside > 0.0) depth += peak * inside * inside * step;
            }
        }
    }
    return depth;
}

TEST(ShadowGrids, AgreeWithAMarchThroughTheParticlesOfAllNodes) {
    for (unsigned int seed = 0; seed < 6; ++seed) {
        std::mt19937 random(seed);
        const auto any = [&] { return std::uniform_real_distribution(-1.0F, 1.0F)(random); };
        osg::Vec3d towardsSun{any(), any(), 0.6F + 0.5F * any()};
        towardsSun.normalize();

        // Three plumes stand roughly in line with the sun, far from the origin.
        SceneLight scene;
        for (int plume = 0; plume < 3; ++plume) {
            NodeLight& node = scene.node(scene.addNode());
            node.origin = osg::Vec3d(6e6, 0, 0) + towardsSun * (7.0 * plume) + osg::Vec3f{any(), any(), any()} * 3.0F;
            for (int count = 0; count < 120; ++count) {
                const float height = 10.0F + 10.0F * any();
                const float radius = 1.0F + 0.1F * height;
                node.puffs.push_back({{radius * any(), radius * any(), height}, radius, 0.3F * radius * radius});
            }
        }
        const SceneLight::Shadows& shadows = scene.shadowsFor(towardsSun, {});
        double error = 0.0;
        int poor = 0;
        osg::Vec2i litAndDark;
        for (std::size_t index = 0; index < scene.count(); ++index) {
            const ShadowGrid& grid = shadows.nodes[index].shadow;
            const osg::Matrixd toGrid = grid.fromWorld(shadows.axes);
            for (const Puff& puff : scene.node(index).puffs) {
                osg::Vec3d cell = (scene.node(index).origin + puff.place) * toGrid;
                cell.set(std::round(cell.x()), std::round(cell.y()), std::round(cell.z()));
                const double code = grid.texels()[static_cast<std::size_t>(cell.y() * grid.size().x() + cell.x())].at(
                    static_cast<std::size_t>(cell.z()));
                const double marched = std::exp(-marchToSun(scene, cell * osg::Matrixd::inverse(toGrid), towardsSun));
                const double difference = std::abs(std::exp(-ShadowGrid::halfDepth * code / (256.0 - code)) - marched);
                poor += difference > 0.2 ? 1 : 0;
                error += difference / 360.0;
                ++litAndDark[marched > 0.5 ? 0 : 1];
            }
        }
        EXPECT_LT(error, 0.04) << seed;
        RecordProperty("meanError" + std::to_string(seed), std::to_string(error));

        // The grid blurs the very edge of a shadow.
        EXPECT_LE(poor, 4) << seed;
        EXPECT_GT(std::min(litAndDark.x(), litAndDark.y()), 10) << seed;
    }
}

} // namespace
} // namespace tests
