#pragma once

#include "render/Material.h"

#include <osg/Vec3f>

namespace osgParticleLesson {

/// Each emitter's code for all the `seen` slots. Get it from CompiledEffect::derived().
struct SeenCode {
    explicit SeenCode(const CompiledEffect& compiled) {
        for (const CompiledEmitter& emitter : compiled.emitters) emitters.emplace_back(emitter.inView);
    }

    std::vector<Code> emitters;
};

/// Sums billboards that lie within about a pixel into one that has their light and their opacity. Drawn one by one,
/// each might be too faint for a frame buffer of bytes.
class SpriteSum {
public:
    /// `sight` is the unit direction from the eye, in the emitter's space.
    SpriteSum(const Material::Member& member, const osg::Vec3f& sight)
        : _member(&member), _facing(member.emitter->look.facing), _sight(sight) {}

    /// Adds a segment of the interpreter's last launch of a SeenCode.
    void add(const lanes::Segment& segment, const Interpreter& interpreter);

    /// The `seen` slots of the sum. `pixel` is the size of one there, in the node's units, and each sprite that was
    /// added stands for `weight`.
    std::array<float, seen::Count> slots(float pixel, float weight) const;

private:
    float meanAlphaOf(float cell, float nextCell, float blend) const;
    float areaOf(float size, float aspect, float stretch, osg::Vec3f axis) const;

    const Material::Member* _member;
    Look::Facing _facing;
    osg::Vec3f _sight;
    std::array<float, seen::Count> _largest{}; ///< The slots of the one that covers most.
    float _largestCoverage = -1.0F;

    // Each sprite counts by its coverage, which is its alpha times its picture's, times its area.
    float _coverage = 0.0F;
    float _glow = 0.0F;
    osg::Vec3f _color;
    osg::Vec3d _center;
};

} // namespace osgParticleLesson
