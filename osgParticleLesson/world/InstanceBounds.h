#pragma once

#include "render/Material.h"
#include "sim/Timeline.h"
#include "world/TypicalBounds.h"

#include <osg/BoundingSphere>

namespace osgParticleLesson {

/// The boxes of one instance's batches, in its node's coordinates.
class InstanceBounds {
public:
    struct OfBatch {
        osg::BoundingBox box;
        float cornerRadius = 0.0F; ///< Nothing is drawn in the box's corners and edges, rounded off by this much.
        bool isKnown = false;      ///< Whether the back end could tell where all its particles are.
        std::size_t count = 0;     ///< The particles at the last step, or an upper bound on them.
    };

    /// Starts again, for a timeline that is drawn with these materials.
    void reset(const Timeline& timeline, const Materials& materials);

    /// Makes the boxes hold the particles, and gives the frame its extents. Returns true if any box changed.
    bool fit(const Timeline& timeline, Frame* frame = nullptr);

    const OfBatch& operator[](std::size_t batch) const { return _batches[batch]; }

    /// Holds all the boxes. It is not valid if none is.
    const osg::BoundingSphere& sphere() const { return _sphere; }

    /// Where particles usually go, for an instance whose batches have no box.
    osg::BoundingSphere typical() const;

    const Materials& materials() const { return *_materials; }

private:
    osg::BoundingSphere _sphere;
    slabs::Vector<OfBatch> _batches;
    const TypicalBounds* _typical = nullptr;
    const Materials* _materials = nullptr;
};

} // namespace osgParticleLesson
