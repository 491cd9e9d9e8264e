#include "render/SpritePainter.h"

#include <osg/Vec2f>

#include <algorithm>
#include <cmath>

namespace osgParticleLesson {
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
    if (name == "disc") return inside;
    if (name == "circle") return std::min(inside * spriteWidth / 4.0F, 1.0F);
    const float toRim = std::max(1.0F - radius * radius, 0.0F);
    if (name == "glow") return toRim * toRim * std::exp(-2.0F * radius * radius);
    const auto rays = [](float across, float along) {
        return std::exp(-14.0F * std::min(std::abs(across), std::abs(along)));
    };
    const float diagonal = std::sqrt(0.5F);
    return toRim * (std::exp(-9.0F * radius * radius) +
                    inside * (0.35F + 0.7F * rays(x, y) + 0.3F * rays((x + y) * diagonal, (x - y) * diagonal)));
}

} // namespace

std::vector<osg::Vec4f> paintSprite(const std::string& name, int /*cell*/) {
    const auto centered = [](int pixel) { return (static_cast<float>(pixel) + 0.5F) * 2.0F / spriteWidth - 1.0F; };
    std::vector<osg::Vec4f> texels;
    for (int row = 0; row < spriteWidth; ++row)
        for (int column = 0; column < spriteWidth; ++column)
            texels.emplace_back(1.0F, 1.0F, 1.0F, spriteAlpha(name, centered(column), centered(row)));
    return texels;
}

} // namespace osgParticleLesson
