#include "light/ShadowMap.h"
#include "kernel/Kernel.h"
#include "support/Effects.h"

#include <cstring>
#include <random>

namespace tests {
namespace {

/// Sums the density along the way to the sun in small steps. A puff is a ball that thins towards its surface.
double marchToSun(const std::vector<Puff>& puffs, const osg::Vec3d& from) {
    double depth = 0.0;
    for (const Puff& puff : puffs) {
        const osg::Vec3d toCenter = osg::Vec3d(puff.place) - from;
        if (std::hypot(toCenter.x(), toCenter.y()) > puff.radius) continue;
        const double peak = puff.crossSection * 105.0 / (32.0 * osg::PI * std::pow(puff.radius, 3));
        const double step = puff.radius / 20.0;
        for (int sample = -20; sample < 20; ++sample) {
            const double along = toCenter.z() + (sample + 0.5) * step;
            const double inside = 1.0 - (toCenter - osg::Vec3d(0, 0, along)).length2() / (puff.radius * puff.radius);
            if (along < 0.0 && inside > 0.0) depth += peak * inside * inside * step;
        }
    }
    return depth;
}

/// Reads a map by its documented layout, with linear searches.
class MapReader {
public:
    explicit MapReader(const ShadowMap& map) : _texels(map.texels()) {}

    double depthAt(const osg::Vec3d& point) const {
        double depth = 0.0;
        for (std::size_t slot = 0; slot <= _texels[0][1]; ++slot) {
            const ShadowMap::Texel& stack = _texels[_texels[0][2] + slot];
            if (stack[2] == 0) continue;
            const ShadowMap::Texel& level = _texels[stack[2] & 255U];
            const osg::Vec3d cell = point * floatOf(level[0]) +
                                    osg::Vec3d(floatOf(level[1]), floatOf(level[2]), floatOf(level[3])) -
                                    osg::Vec3d(static_cast<int>(stack[0]), static_cast<int>(stack[1]), 0) * 15.0;
            if (std::min(cell.x(), cell.y()) < 0.0 || std::max(cell.x(), cell.y()) >= 15.0) continue;
            std::size_t brick = stack[3];
            while (brick + 1 < stack[3] + (stack[2] >> 8U) && static_cast<int>(_texels[brick + 1][0]) * 15 <= cell.z())
                ++brick;
            depth +=
                depthInBrick(brick, {cell.x(), cell.y(),
                                     std::clamp(cell.z() - static_cast<int>(_texels[brick][0]) * 15.0, 0.0, 14.999)});
        }
        return depth;
    }

private:
    double depthOf(std::size_t texel, int byte) const {
        const double code = _texels.at(texel)[byte / 4] >> 8U * (byte % 4) & 255U;
        return brick::halfDepth * code / (256.0 - code);
    }

    double depthInBrick(std::size_t brick, const osg::Vec3d& cell) const {
        std::array<std::uint8_t, 4> crop{};
        std::memcpy(crop.data(), &_texels[brick][1], crop.size());
        double depth = 0.0;
        for (int corner = 0; corner < 8; ++corner) {
            const osg::Vec3i node(static_cast<int>(cell.x()) + corner % 2, static_cast<int>(cell.y()) + corner / 2 % 2,
                                  static_cast<int>(cell.z()) + corner / 4);
            double own = _texels[brick][3] == 0 ? 0.0 : depthOf(brick + _texels[brick][3] + node.y(), node.x());
            const int texel =
                (node.y() - crop[0]) * (crop[3] - crop[1] + 1) + std::clamp<int>(node.z(), crop[1], crop[3]) - crop[1];
            if (node.y() >= crop[0] && node.y() <= crop[2]) own += depthOf(brick + _texels[brick][2] + texel, node.x());
            for (int axis = 0; axis < 3; ++axis) own *= 1.0 - std::abs(cell[axis] - node[axis]);
            depth += own;
        }
        return depth;
    }

    const std::vector<ShadowMap::Texel>& _texels;
};

/// Plumes that stand roughly in line with a sun, along that sun's axes.
std::vector<Puff> makePlumes(unsigned int seed, int plumes, float spacing) {
    std::mt19937 random(seed);
    const auto any = [&] { return std::uniform_real_distribution(-1.0F, 1.0F)(random); };
    osg::Vec3d towardsSun{any(), any(), 0.6F + 0.5F * any()};
    towardsSun.normalize();
    const ShadowMap::Axes axes = ShadowMap::axesFor(towardsSun);
    std::vector<Puff> puffs;
    for (int plume = 0; plume < plumes; ++plume) {
        const osg::Vec3d foot =
            towardsSun * (static_cast<double>(spacing) * plume) + osg::Vec3f{any(), any(), any()} * 3.0F;
        for (int count = 0; count < 120; ++count) {
            const float height = 10.0F + 10.0F * any();
            const float radius = 1.0F + 0.1F * height;
            const osg::Vec3d place = foot + osg::Vec3f{radius * any(), radius * any(), height};
            puffs.push_back(
                {osg::Vec3d(place * axes[0], place * axes[1], place * axes[2]), radius, 0.3F * radius * radius});
        }
    }
    return puffs;
}

TEST(ShadowMaps, AgreeWithAMarchThroughAllThePuffsNearOrFarApart) {
    ShadowMap map;
    for (unsigned int seed = 0; seed < 8; ++seed) {
        const std::vector<Puff> puffs = makePlumes(seed, 3, seed < 6 ? 7.0F : 2000.0F);
        map.build(puffs, {6e6, 1e6, -3e6});
        double error = 0.0;
        int poor = 0;
        osg::Vec2i litAndDark;
        for (const Puff& puff : puffs) {
            const double marched = std::exp(-marchToSun(puffs, puff.place));
            const double difference = std::abs(std::exp(-MapReader(map).depthAt(puff.place)) - marched);
            poor += difference > 0.2 ? 1 : 0;
            error += difference / 360.0;
            ++litAndDark[marched > 0.5 ? 0 : 1];
        }
        EXPECT_LT(error, 0.04) << seed;
        RecordProperty("meanError" + std::to_string(seed), std::to_string(error));

        // The lattice blurs the very edge of a shadow.
        EXPECT_LE(poor, 4) << seed;
        EXPECT_GT(std::min(litAndDark.x(), litAndDark.y()), 10) << seed;
    }
}

TEST(ShadowMaps, DoNotFlickerAsACloudGrowsAndCrossesTheLattice) {
    const std::vector<Puff> first = makePlumes(1, 1, 0.0F);
    ShadowMap map;
    std::vector<double> before;
    for (int frame = 0; frame < 100; ++frame) {
        // A cloud that is scaled as a whole keeps its optical depths.
        const float scale = std::pow(1.01F, static_cast<float>(frame));
        std::vector<Puff> puffs = first;
        for (Puff& puff : puffs) puff = {puff.place * scale, puff.radius * scale, puff.crossSection * scale * scale};
        map.build(puffs, osg::Vec3d(0.05, 0.03, 0.04) * frame);
        std::vector<double> light(puffs.size());
        std::transform(puffs.begin(), puffs.end(), light.begin(),
                       [&](const Puff& puff) { return std::exp(-MapReader(map).depthAt(puff.place)); });
        for (std::size_t index = 0; index < before.size(); ++index)
            ASSERT_NEAR(light[index], before[index], 0.025) << frame;
        before = light;
    }
}

TEST(ShadowMaps, GiveTheSameDepthsOnAnyNumberOfThreads) {
    const std::vector<Puff> puffs = makePlumes(2, 60, 9.0F);
    std::array<ShadowMap, 2> maps;
    for (const unsigned int threads : {1, 4}) {
        Simulation::setMaxThreads(threads);
        maps.at(threads / 4).build(puffs, {});
    }
    Simulation::setMaxThreads(0);
    for (std::size_t index = 0; index < puffs.size(); index += 37)
        ASSERT_NEAR(MapReader(maps[0]).depthAt(puffs[index].place), MapReader(maps[1]).depthAt(puffs[index].place),
                    1e-9);
}

} // namespace
} // namespace tests
