#pragma once

#include "cpu/ShownParticles.h"
#include "light/Silhouette.h"
#include "sight/Obscuration.h"
#include "sight/SphereTree.h"
#include "sim/Timeline.h"

namespace osgParticleLesson {

/// A snapshot of one node's particles, for line-of-sight queries. Any number of threads may query it.
class SightIndex {
public:
    /// The frame must be the timeline's current one. No thread may query during the build.
    void build(const Timeline& timeline, const std::vector<Silhouette>& silhouettes, const Frame& frame);

    /// Makes shows() return false until the next build.
    void invalidate() { _compiled.reset(); }

    /// Whether the timeline is still at the moment of the last build.
    bool shows(const Timeline& timeline) const {
        return _compiled && timeline.present().stepsTaken == _stepsTaken && timeline.time() == _time &&
               timeline.nodeToWorld() == _nodeToWorld;
    }

    /// Adds the particles that lie between two points in the node's coordinates.
    void cross(const osg::Vec3d& from, const osg::Vec3d& to, Obscuration& obscuration) const;

private:
    using Sight = SphereTree::Segment;

    /// Where a line meets a particle, measured from the segment's start.
    struct Crossing {
        float distance = 0.0F;
        float opacity = 0.0F;
    };

    /// One emitter's particles, in its own space.
    struct Cloud {
        void read(const CompiledEffect& compiled, const Silhouette& silhouette, const Frame& frame);
        void readSpheres(const ShownSegment& shown, const osg::Matrixd& offsetAxes);
        void buildTree();

        float at(int slot, std::uint32_t index) const {
            return columns[slot].empty() ? constants[slot] : columns[slot][index];
        }
        osg::Vec3f vectorAt(int slot, std::uint32_t index) const {
            return {at(slot, index), at(slot + 1, index), at(slot + 2, index)};
        }
        float alphaOfPicture(std::uint32_t index, const osg::Vec2f& place) const;
        Crossing crossSprite(std::uint32_t index, const Sight& sight) const;
        Crossing crossLink(std::uint32_t index, const Sight& sight) const;
        Crossing cross(std::uint32_t index, const Sight& sight) const;
        void prefetch(std::uint32_t index) const;

        const Look* look = nullptr;
        std::vector<const osg::Image*> cells; ///< Those of its built-in sprite, if it has one.
        osg::ref_ptr<const osg::Image> image; ///< Null for a sprite, or an image that only a driver can decode.
        bool isOpaque = false;
        bool isStretched = false;
        bool hasOffset = false;
        osg::Vec3d anchor; ///< The point from which places are measured.
        osg::Vec3f up;
        float scale = 1.0F;                                   ///< The factor for particles' sizes.
        std::array<std::vector<float>, drawn::Count> columns; ///< A column is empty if its value is in `constants`.
        std::array<float, drawn::Count> constants{};
        std::vector<osg::Vec4f> spheres;
        SphereTree tree;
    };

    std::shared_ptr<const CompiledEffect> _compiled;
    std::uint64_t _stepsTaken = 0;
    double _time = 0.0;
    osg::Matrixd _nodeToWorld;
    std::vector<Cloud> _clouds;
};

} // namespace osgParticleLesson
