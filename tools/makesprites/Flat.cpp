#include "makesprites/Flat.h"

#include "makesprites/FlatNoise.h"

#include <osg/Vec2f>
#include <osg/Vec3f>

#include <algorithm>
#include <cmath>

namespace sprites {
namespace {

/// Six arms with side branches, folded into one twelfth of the circle.
float flakeAlpha(float x, float y) {
    const float radius = std::hypot(x, y);
    const float angle = std::abs(std::remainder(std::atan2(x, y), osg::PIf / 3.0F));
    const osg::Vec2f point(radius * std::cos(angle), radius * std::sin(angle));
    const auto distanceTo = [&](const osg::Vec2f& from, const osg::Vec2f& along) {
        return (point - from - along * std::clamp((point - from) * along / along.length2(), 0.0F, 1.0F)).length();
    };
    const float distance = std::min({distanceTo({}, {0.88F, 0.0F}), distanceTo({0.36F, 0.0F}, {0.15F, 0.22F}),
                                     distanceTo({0.62F, 0.0F}, {0.11F, 0.16F})});
    return std::min(std::clamp((0.085F - distance) * 22.0F, 0.0F, 1.0F) +
                        0.6F * std::pow(std::max(1.0F - radius, 0.0F), 1.5F),
                    1.0F);
}

/// `x` and `y` run from -1 to 1.
float spriteAlpha(const std::string& name, float x, float y) {
    const float radius = std::hypot(x, y);
    const float inside = std::max(1.0F - radius, 0.0F);
    if (name == "square") return 1.0F;
    if (name == "flake") return flakeAlpha(x, y);
    if (name == "tile") return 0.35F + 0.65F * std::pow(std::max(std::abs(x), std::abs(y)), 4.0F);
    if (name == "ring")
        return std::exp(-90.0F * (radius - 0.78F) * (radius - 0.78F)) * noise::ease(0.0F, 0.08F, inside);
    if (name == "band") return (1.0F - x * x) * (1.0F - x * x);
    if (name == "streak") {
        const float across = std::max(1.0F - x * x / (0.55F + 0.45F * y), 0.0F);
        return across * across * noise::ease(-1.0F, 0.5F, y) * noise::ease(1.0F, 0.7F, y);
    }
    if (name == "spark") {
        // A thread of light, brightest towards its head, in a faint halo.
        const float taper = noise::ease(-1.0F, 0.55F, y) * noise::ease(1.0F, 0.6F, y);
        const float across = x / (0.3F + 0.7F * taper);
        return taper * std::max(1.0F - x * x, 0.0F) *
               (0.8F * std::exp(-7.0F * across * across) + 0.2F * std::exp(-2.0F * across * across));
    }
    if (name == "comet") {
        // A needle that thins and fades all the way to its tail, in a faint halo.
        const float along = noise::ease(-1.3F, 1.0F, y) * noise::ease(-1.0F, -0.7F, y);
        const float across = x / (0.1F + 0.9F * along);
        const float ahead = std::max(y - 0.72F, 0.0F) / 0.28F;
        return along * std::max(1.0F - x * x - ahead * ahead, 0.0F) * std::exp(-2.5F * ahead * ahead) *
               (0.95F * std::exp(-140.0F * across * across) + 0.05F * std::exp(-3.5F * x * x));
    }
    if (name == "disc") return inside;
    if (name == "circle") return std::min(inside * width / 4.0F, 1.0F);
    const float toRim = std::max(1.0F - radius * radius, 0.0F);
    if (name == "glow") return toRim * toRim * std::exp(-2.0F * radius * radius);
    const auto rays = [](float across, float along) {
        return std::exp(-14.0F * std::min(std::abs(across), std::abs(along)));
    };
    const float diagonal = std::sqrt(0.5F);
    return toRim * (std::exp(-9.0F * radius * radius) +
                    inside * (0.35F + 0.7F * rays(x, y) + 0.3F * rays((x + y) * diagonal, (x - y) * diagonal)));
}

/// How thick a puff of smoke is: about 1 in its middle, and nothing at the sprite's rim.
float puffThickness(float x, float y, std::uint32_t seed) {
    const float bentX = x + 0.1F * noise::smooth(3.0F * x, 3.0F * y, seed + 5, 1000);
    const float bentY = y + 0.1F * noise::smooth(3.0F * x, 3.0F * y, seed + 6, 1000);
    const float lumps = 0.62F * noise::billows(1.9F * bentX, 1.9F * bentY, seed) +
                        0.3F * noise::billows(4.3F * bentX, 4.3F * bentY, seed + 1) +
                        0.07F * noise::layered(6.0F * x, 6.0F * y, seed + 2);
    return 1.15F * lumps + 0.22F - 1.3F * (x * x + y * y);
}

osg::Vec4f heatColor(float heat, float alpha) {
    return {0.55F + 0.45F * noise::ease(0.0F, 0.3F, heat), 0.14F + 0.86F * noise::ease(0.05F, 1.0F, heat),
            0.02F + 0.75F * noise::ease(0.45F, 1.2F, heat), alpha};
}

/// A tongue that flickers upwards, as `phase` goes once round from 0 to 1.
osg::Vec4f flameTexel(float x, float y, float phase) {
    constexpr int period = 4;
    const float height = 0.5F * (y + 1.0F);
    const float risen = 1.3F * y - period * phase;
    const float swayed = x + (0.06F + 0.42F * height) * noise::layered(1.2F * x, risen, 11, period);
    const float width = 0.66F * std::sqrt(noise::ease(-0.02F, 0.3F, height)) * (1.0F - 0.62F * height) + 1e-3F;
    const float heat = (1.0F - swayed * swayed / (width * width)) * (1.0F - 0.55F * height) - 0.45F * height * height +
                       (0.12F + 0.5F * height) * noise::layered(3.6F * swayed, risen, 17, period);
    const float edges =
        noise::ease(0.0F, 0.3F, height) * noise::ease(1.0F, 0.85F, height) * noise::ease(1.0F, 0.8F, std::abs(x));
    return heatColor(heat, noise::ease(0.0F, 0.4F, heat) * edges);
}

/// A few flakes stuck together, as falling snow is.
float clumpAlpha(float x, float y, std::uint32_t seed) {
    const float body = 0.75F - 1.1F * std::hypot(x, y) + 0.35F * noise::layered(2.2F * x, 2.2F * y, seed);
    return noise::ease(0.0F, 0.45F, body) * noise::ease(1.0F, 0.85F, std::hypot(x, y));
}

/// A patch of lace, as bubbles leave on water.
float foamAlpha(float x, float y, std::uint32_t seed) {
    const float bentX = x + 0.12F * noise::layered(3.0F * x, 3.0F * y, seed + 5);
    const float bentY = y + 0.12F * noise::layered(3.0F * x, 3.0F * y, seed + 9);
    const float lace = 1.6F - noise::billows(4.0F * bentX, 4.0F * bentY, seed) -
                       0.6F * noise::billows(11.0F * bentX, 11.0F * bentY, seed + 1);
    const float body = 1.0F - x * x - y * y + 0.4F * noise::layered(2.0F * x, 2.0F * y, seed + 2);
    return noise::ease(0.25F, 1.1F, lace + 0.7F * body - 0.35F) * noise::ease(0.0F, 0.5F, body) *
           noise::ease(1.0F, 0.8F, std::hypot(x, y));
}

/// Noise that runs outwards in rays, from -1 to 1.
float rayNoise(float x, float y, float rays, std::uint32_t seed) {
    const float radius = std::max(std::hypot(x, y), 1e-3F);
    return noise::layered((rays + radius) * x / radius, (rays + radius) * y / radius, seed);
}

/// Soot that a blast has thrown outwards.
float scorchAlpha(float x, float y, std::uint32_t seed) {
    const float radius = std::hypot(x, y);
    const float body = 0.95F - 1.15F * radius +
                       radius * (0.25F * rayNoise(x, y, 1.3F, seed) + 0.3F * rayNoise(x, y, 5.0F, seed + 1)) +
                       0.14F * noise::layered(9.0F * x, 9.0F * y, seed + 2);
    return noise::ease(-0.05F, 0.85F, body) * noise::ease(1.0F, 0.8F, radius);
}

/// The fine streaks that an eye sees round a brilliant point.
float raysAlpha(float x, float y, std::uint32_t seed) {
    const float radius = std::hypot(x, y);
    const float streaks = 0.6F * rayNoise(x, y, 2.5F, seed) + 0.5F * rayNoise(x, y, 7.0F, seed + 3);
    return osg::square(std::max(1.0F - radius * radius, 0.0F)) *
           std::clamp(1.0F + noise::ease(0.02F, 0.25F, radius) * (1.1F * streaks - 0.5F), 0.05F, 1.0F);
}

/// Dust or foam that a flow along Y has drawn out into threads.
float fibresAlpha(float x, float y, std::uint32_t seed) {
    const float bent = x + 0.09F * noise::smooth(2.0F * x, 1.7F * y, seed + 4, 1000);
    const float threads = noise::layered(6.0F * bent, 0.9F * y, seed);
    return noise::ease(-0.35F, 0.75F, threads) * noise::ease(0.0F, 0.8F, 1.0F - x * x - y * y);
}

/// A wave along Y, as a mark: a dark trough, and a face that shows the pale sky.
osg::Vec4f crestTexel(float x, float y) {
    const float slope = std::sin(osg::PIf * (x + 0.25F * y * y));
    const float shade = slope > 0.0F ? 1.0F : 0.0F;
    return {shade, shade, shade, std::abs(slope) * (1.0F - x * x) * osg::square(1.0F - y * y)};
}

/// A dark pit in a pale rim, with rays and specks of what was thrown out.
osg::Vec4f craterTexel(float x, float y, std::uint32_t seed) {
    const float radius = std::hypot(x, y);
    const float rough = radius * (1.0F + 0.25F * rayNoise(x, y, 1.2F, seed));
    const float grain = noise::layered(14.0F * x, 14.0F * y, seed + 1);
    const float shade = std::clamp(0.2F + 0.8F * noise::ease(0.1F, 0.36F, rough) -
                                       0.3F * noise::ease(0.36F, 0.55F, rough) + 0.2F * grain,
                                   0.0F, 1.0F);
    const float thrown = 1.15F - 1.4F * radius + radius * (0.45F * rayNoise(x, y, 4.0F, seed + 2) + 0.6F * grain);
    return {shade, shade, shade, noise::ease(0.05F, 0.75F, thrown) * noise::ease(1.0F, 0.85F, radius)};
}

osg::Vec4f paintTexel(const std::string& name, int cell, float x, float y) {
    const std::uint32_t seed = 100U * static_cast<std::uint32_t>(cell + 1);
    if (name == "foam") return {1.0F, 1.0F, 1.0F, foamAlpha(x, y, seed)};
    if (name == "scorch") return {1.0F, 1.0F, 1.0F, scorchAlpha(x, y, seed)};
    if (name == "rays") return {1.0F, 1.0F, 1.0F, raysAlpha(x, y, seed)};
    if (name == "fibres") return {1.0F, 1.0F, 1.0F, fibresAlpha(x, y, seed)};
    if (name == "crest") return crestTexel(x, y);
    if (name == "crater") return craterTexel(x, y, seed);
    if (name == "flame") return flameTexel(x, y, static_cast<float>(cell) / 16.0F);
    if (name != "smoke" && name != "fireball")
        return {1.0F, 1.0F, 1.0F, name == "clump" ? clumpAlpha(x, y, seed) : spriteAlpha(name, x, y)};
    const float thickness = puffThickness(x, y, seed);
    const float rim = noise::ease(1.0F, 0.8F, std::hypot(x, y));
    if (name == "smoke") return {thickness, 0.0F, 0.0F, noise::ease(-0.1F, 0.95F, thickness) * rim};
    return heatColor(1.5F * (thickness + 0.75F * (x * x + y * y)) - 0.72F, noise::ease(0.0F, 0.55F, thickness) * rim);
}

/// Turns a thickness in red into slopes in red and green, and a brightness in blue that is less in the creases.
void addRelief(std::vector<osg::Vec4f>& texels) {
    constexpr int reach = 6;
    const std::vector<osg::Vec4f> flat = texels;
    const auto thicknessAt = [&](int column, int row) {
        return flat[std::clamp(row, 0, width - 1) * width + std::clamp(column, 0, width - 1)].r();
    };
    for (int index = 0; index < width * width; ++index) {
        const int column = index % width;
        const int row = index / width;
        osg::Vec3f normal(thicknessAt(column - reach, row) - thicknessAt(column + reach, row),
                          thicknessAt(column, row - reach) - thicknessAt(column, row + reach), 0.33F);
        normal.normalize();
        texels[index].set(0.5F + 0.5F * normal.x(), 0.5F + 0.5F * normal.y(), 0.72F + 0.14F * normal.z(),
                          flat[index].a());
    }
}

} // namespace

Picture paintFlat(const std::string& name, int cell) {
    const auto centered = [](int pixel) { return (static_cast<float>(pixel) + 0.5F) * 2.0F / width - 1.0F; };
    std::vector<osg::Vec4f> texels;
    for (int row = 0; row < width; ++row)
        for (int column = 0; column < width; ++column)
            texels.push_back(paintTexel(name, cell, centered(column), centered(row)));
    if (name == "smoke") addRelief(texels);
    return texels;
}

} // namespace sprites
