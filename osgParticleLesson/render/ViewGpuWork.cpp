#include "render/ViewGpuWork.h"

#include "base/Affine.h"

namespace osgParticleLesson {

void ViewGpuWork::clear() {
    _frames.clear();
    _sorted.clear();
}

void ViewGpuWork::add(const Frame& frame, const Material* material, osg::RefMatrix* modelView,
                      osg::RefMatrix* projection, double rows) {
    if (material && material->isSortedOnGpu()) _sorted.push_back({&frame, material, modelView, projection, rows});
    if (!_frames.empty() && _frames.back() == &frame) return;
    if (const Frame* const rebuild = GpuFrame::of(frame).rebuild.get()) _frames.push_back(rebuild);
    _frames.push_back(&frame);
}

GpuContext::Sort ViewGpuWork::sortOf(const Material& material, const View& view, const osg::Matrixd& projection) {
    return {&view.frame, material.emitters(), view.inputs, !isPerspectiveProjection(projection)};
}

void ViewGpuWork::run(osg::State& state) {
    if (_frames.empty()) return;
    auto& context = gl::objectsOf<GpuContext>(state);
    context.play(state, _frames);
    std::vector<GpuContext::Sort> sorts;
    sorts.reserve(_sorted.size());
    for (const Sorted& each : _sorted)
        sorts.push_back(
            sortOf(*each.material, View(*each.modelView, *each.projection, each.rows, *each.frame), *each.projection));
    context.sort(state, sorts);
    clear();
}

} // namespace osgParticleLesson
