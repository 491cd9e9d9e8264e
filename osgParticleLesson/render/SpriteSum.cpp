#include "render/SpriteSum.h"

#include <cmath>

namespace osgParticleLesson {

float SpriteSum::meanAlphaOf(float cell, float nextCell, float blend) const {
    const std::vector<float>& alphas = _member->cellAlphas;
    if (alphas.size() < 2) return _member->meanAlpha;
    const auto alphaOf = [&](float number) {
        return alphas[number > 0.0F && number < 1e9F ? static_cast<std::size_t>(std::lrint(number)) % alphas.size()
                                                     : 0];
    };
    return alphaOf(cell) + (alphaOf(nextCell) - alphaOf(cell)) * blend;
}

/// As spriteVertex.glsl stretches and foreshortens it.
float SpriteSum::areaOf(float size, float aspect, float stretch, osg::Vec3f axis) const {
    if (_facing < Look::Facing::Velocity && stretch == 0.0F) return size * size * aspect;
    const float length = size * aspect + stretch * axis.normalize();
    const float along = std::min(std::abs(axis * _sight), 1.0F);
    const float across = std::sqrt(1.0F - along * along);
    switch (_facing) {
    case Look::Facing::Velocity: return size * (size + (length - size) * (axis.length2() > 0.0F ? across : 0.0F));
    case Look::Facing::Axis: return size * length * across;
    case Look::Facing::Normal: return size * length * along;
    default: return size * length;
    }
}

void SpriteSum::add(const lanes::Segment& segment, const Interpreter& interpreter) {
    for (std::uint32_t lane = segment.lane; lane < segment.lane + segment.count; ++lane) {
        const auto at = [&](int slot) { return interpreter.extra(slot)[lane]; };
        const auto vectorAt = [&](int slot) { return osg::Vec3f(at(slot), at(slot + 1), at(slot + 2)); };
        const float coverage =
            at(seen::Color + 3) * meanAlphaOf(at(seen::Shape + 3), at(seen::Shading), at(seen::Shading + 1)) *
            areaOf(at(seen::Shape), at(seen::Shape + 1), at(seen::AxisAndStretch + 3), vectorAt(seen::AxisAndStretch));
        if (!(coverage > 0.0F && at(seen::Shape) > 0.0F)) continue;
        _coverage += coverage;
        _glow += at(seen::Shading + 2) * coverage;
        _color += vectorAt(seen::Color) * coverage;
        _center += osg::Vec3d(vectorAt(seen::Center)) * coverage;
        if (coverage <= _largestCoverage) continue;
        _largestCoverage = coverage;
        for (int slot = 0; slot < seen::Count; ++slot) _largest[slot] = at(slot);
    }
}

std::array<float, seen::Count> SpriteSum::slots(float pixel, float weight) const {
    std::array<float, seen::Count> slots = _largest;
    if (!(_coverage > 0.0F)) return slots;
    const float glow = _glow / _coverage;

    // The sprites hide one another, as layers of a medium do. The filter of their edges spreads them a little.
    constexpr float spreadPixels = 1.5F;
    const float depth = weight * _coverage / (pixel * pixel);
    const float hidden = std::max(depth * (1.0F - glow) / spreadPixels, 1e-6F);
    const float shown = depth * -std::expm1(-hidden) / hidden;

    // The shader widens a sprite to a pixel and dims it to match, so this one's size only has to be less than that. An
    // alpha above 1 would be cut off, so the colour takes the excess.
    const float excess = std::max(shown, 1.0F);
    for (int axis = 0; axis < 3; ++axis) {
        slots[seen::Center + axis] = static_cast<float>(_center[axis] / _coverage);
        slots[seen::Color + axis] = _color[axis] / _coverage * excess;
    }
    slots[seen::Color + 3] =
        4.0F * shown / (excess * meanAlphaOf(slots[seen::Shape + 3], slots[seen::Shading], slots[seen::Shading + 1]));
    slots[seen::Shape] = 0.5F * pixel;
    slots[seen::Shape + 1] = 1.0F;
    slots[seen::Shape + 2] = slots[seen::PivotAndPixels] = slots[seen::PivotAndPixels + 1] =
        slots[seen::AxisAndStretch + 3] = 0.0F;
    slots[seen::Shading + 2] = std::max(1.0F - (1.0F - glow) * excess, 0.0F);
    return slots;
}

} // namespace osgParticleLesson
