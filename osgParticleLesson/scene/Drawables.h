#pragma once

#include "render/DrawableSource.h"
#include "world/BackendChoice.h"
#include "world/TypicalBounds.h"

namespace osgParticleLesson {

/// The children of a node that show one timeline, and their bounds.
class Drawables {
public:
    /// Replaces the node's particle drawables with new ones, which have no frame yet.
    void rebuild(osg::Group& node, const Timeline& timeline, const BackendChoice& choice);

    std::size_t size() const { return _drawables.size(); }

    /// See BackendChoice::needsContextDrawable().
    bool hasContextDrawable() const { return _drawables.size() > materials().size(); }

    /// Makes the drawables' boxes hold the particles. Returns true if any changed, and the caller must then dirty the
    /// node's bound.
    bool fit(const Timeline& timeline);

    /// The bound of a node that has no other children, as osg::Group would work it out from the drawables.
    const osg::BoundingSphere& bound() const { return _bound; }

    void listMemory(WorkingSet& memory) const;

    /// Whether their bounds hold all that shows.
    bool areBounded() const;

    /// Where particles usually go, for a node whose drawables have no bound.
    osg::BoundingSphere typicalBound() const;

    /// The addresses of the first drawable and its source, for prefetching. They are null if there is no drawable.
    const void* first() const { return _first; }
    const void* firstSource() const { return _firstSource; }

    const std::vector<Material>& materials() const { return _materials->batches; }
    const std::vector<Silhouette>& silhouettes() const { return _materials->silhouettes; }
    FrameQueue& frames() const { return *_frames; }

private:
    void findBound();

    osg::BoundingSphere _bound;
    const void* _first = nullptr;
    const void* _firstSource = nullptr;
    std::shared_ptr<FrameQueue> _frames;
    const TypicalBounds* _typical = nullptr;
    const Materials* _materials = nullptr;
    std::vector<osg::ref_ptr<ParticleDrawable>> _drawables;
};

} // namespace osgParticleLesson
