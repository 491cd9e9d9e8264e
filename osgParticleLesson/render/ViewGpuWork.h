#pragma once

#include "gpu/GpuContext.h"
#include "render/Material.h"

namespace osgParticleLesson {

/// The steps and sorts of a view's items on the GPU back end. They are done together, before the first of those is
/// drawn.
class ViewGpuWork {
public:
    void clear();

    /// `material` is null for an item that only steps. `rows` is the view's height in pixels.
    void add(const Frame& frame, const Material* material, osg::RefMatrix* modelView, osg::RefMatrix* projection,
             double rows);

    /// It does nothing after the first call.
    void run(osg::State& state);

    static GpuContext::Sort sortOf(const Material& material, const View& view, const osg::Matrixd& projection);

private:
    struct Sorted {
        const Frame* frame;
        const Material* material;
        osg::ref_ptr<osg::RefMatrix> modelView;
        osg::ref_ptr<osg::RefMatrix> projection; ///< Its near and far planes are not final until the cull has ended.
        double rows;
    };

    std::vector<const Frame*> _frames;
    std::vector<Sorted> _sorted;
};

} // namespace osgParticleLesson
