#pragma once

#include "cpu/ShownParticles.h"
#include "light/Silhouette.h"
#include "sight/Obscuration.h"
#include "sight/SphereTree.h"
#include "sim/Frame.h"

namespace osgParticleLesson {

/// One emitter's particles as lines of sight meet them. Places are in the emitter's space, from `anchor`.
class SightCloud {
public:
    using Sight = SphereTree::Segment;

    /// Whether the emitter has particles that can hide something.
    static bool hasAny(const CompiledEffect& compiled, const Silhouette& silhouette, const Frame& frame);

    void read(const CompiledEffect& compiled, const Silhouette& silhouette, const Frame& frame);

    /// Adds the particles of one branch of `tree` that lie on the segment.
    void cross(Sight sight, SphereTree::Branch branch, Obscuration& obscuration) const;

    const Look* look = nullptr;
    osg::Vec3d anchor;
    osg::Vec3f up;
    SphereTree tree;

private:
    /// Where a line meets a particle, measured from the segment's start.
    struct Crossing {
        float distance = 0.0F;
        float opacity = 0.0F;
    };

    void readSpheres(const ShownSegment& shown, const osg::Matrixd& offsetAxes);
    void buildTree();
    bool joins(std::size_t point, std::size_t other) const;

    float at(int slot, std::uint32_t index) const {
        return _columns[slot].empty() ? _constants[slot] : _columns[slot][index];
    }
    osg::Vec3f vectorAt(int slot, std::uint32_t index) const {
        return {at(slot, index), at(slot + 1, index), at(slot + 2, index)};
    }
    float alphaOfPicture(std::uint32_t index, const osg::Vec2f& place) const;
    Crossing crossSprite(std::uint32_t index, const Sight& sight) const;
    Crossing crossLink(std::uint32_t index, const Sight& sight) const;
    void crossTube(std::uint32_t index, const Sight& sight, const std::function<void(const Crossing&)>& take) const;
    Crossing crossParticle(std::uint32_t index, const Sight& sight) const;
    void prefetch(std::uint32_t index) const;

    std::vector<const osg::Image*> _cells; ///< Those of its built-in sprite, if it has one.
    osg::ref_ptr<const osg::Image> _image; ///< Null for a sprite, or an image that only a driver can decode.
    bool _isOpaque = false;
    bool _isStretched = false;
    bool _hasOffset = false;
    float _scale = 1.0F;                                   ///< The factor for particles' sizes.
    std::array<std::vector<float>, drawn::Count> _columns; ///< A column is empty if its value is in `_constants`.
    std::array<float, drawn::Count> _constants{};
    std::vector<osg::Vec4f> _spheres;
};

} // namespace osgParticleLesson
