#include "render/ArrayDraw.h"

#include "host/HostSignature.h"
#include "host/HostState.h"
#include "render/Reduction.h"
#include "render/Submit.h"
#include "render/ViewGpuWork.h"

namespace osgParticleLesson {

void drawArray(osg::RenderInfo& renderInfo, const ViewItem& item, const Slice& slice,
               StreamBuffer::Range& uploaded) try {
    osg::State& state = *renderInfo.getState();
    const Frame& frame = *item.frame;
    if (frame.reportAwaitingSupport && !item.material)
        frame.reportAwaitingSupport->give(GpuContext::judge(state, *frame.compiled));
    if (item.gpuWork) item.gpuWork->run(state);
    if (!item.material) return;
    const Material& material = *item.material;
    if (material.isHaze && !host::allowsHaze(renderInfo)) return;
    const View view(*item.modelView, screenOf(state).projection, screenOf(state).size.y(), frame);
    thread_local std::vector<Run> runs;
    runs.clear();
    material.source->gather(state, view, material, *item.shown(), uploaded, runs);
    if (!frame.onGpu && (runs.empty() ? 0 : runs[0].count) < item.shown()->particles.count)
        item.reports->noteCutShort(frame.instance);
    if (runs.empty()) return;
    const int divisor = material.canBeReduced() ? DrawNeeds::of(state).resolutionDivisor : 1;
    if (divisor > 1 && frame.onGpu) item.reports->wantSample(frame.instance);
    const Footprint footprint = divisor > 1 ? measureFootprint(material.members, view, screenOf(state)) : Footprint();

    // An array is not cut by distance, so all of it is drawn at the lower resolution.
    const Reduction reduction(renderInfo, footprint, divisor);
    for (const Run& run : runs)
        if (const auto fault = submitArray(renderInfo, item, view, run, {slice, {}, reduction.target()}))
            item.reports->noteFault(frame.instance, *fault);
} catch (const std::bad_alloc&) {
    item.reports->noteCutShort(item.frame->instance);
}

} // namespace osgParticleLesson
