#pragma once

#include "cpu/Engine.h"
#include "cpu/Estimate.h"
#include "render/Source.h"
#include "scene/GpuBound.h"

namespace osgParticleLesson {

/// The children of a node that show one engine, and their bounds.
class Drawables {
public:
    /// Replaces the node's, and starts with no frame.
    void rebuild(osg::Group& node, const Engine& engine, bool withPass);

    std::size_t size() const { return _drawables.size(); }
    bool hasPass() const { return _drawables.size() > _materials->size(); }

    /// Call once per frame, before fit().
    void follow(const Engine& engine) {
        if (_gpuBound) _gpuBound->follow(engine);
    }

    /// Makes their boxes hold the particles. If that changes any it is true, and announceBounds() must tell OSG.
    bool fit(const Engine& engine);
    void announceBounds();

    /// Whether their bounds hold all that shows.
    bool areBounded() const;

    /// Where particles usually go, for a node whose drawables have no bound.
    osg::BoundingSphere estimate() const;

    void trace(Footprint& footprint) const {
        _frames->trace(footprint);
        footprint.add(_drawables);
        if (!_drawables.empty()) footprint.add(DrawableSource::boxOf(*_drawables[0]), sizeof(osg::BoundingBox));
    }
    FrameQueue& frames() const { return *_frames; }

private:
    std::shared_ptr<FrameQueue> _frames;
    const Estimate* _estimate = nullptr;
    const std::vector<Material>* _materials = nullptr;
    std::vector<osg::ref_ptr<ParticleDrawable>> _drawables;
    std::unique_ptr<GpuBound> _gpuBound;
};

} // namespace osgParticleLesson
