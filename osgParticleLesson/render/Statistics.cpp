#include "render/Statistics.h"

#include <osgViewer/View>
#include <osgViewer/ViewerBase>

#include <array>
#include <atomic>
#include <mutex>

namespace osgParticleLesson::statistics {
namespace {

constexpr const char* category = "particles";

std::atomic<bool> anyViewerCollects{false};

} // namespace

const std::string& nameOf(Measure measure) {
    static const std::array<std::string, 3> names{"Particles alive", "Particle draw calls", "Particle time taken"};
    return names.at(static_cast<std::size_t>(measure));
}

void startCollecting(osg::Stats& viewerStats) {
    viewerStats.collectStats(category, true);
    anyViewerCollects = true;
}

bool areCollectedAnywhere() { return anyViewerCollects.load(std::memory_order_relaxed); }

Sink::Sink(osg::View* view, const osg::FrameStamp* stamp) {
    auto* const viewerView = areCollectedAnywhere() && stamp ? dynamic_cast<osgViewer::View*>(view) : nullptr;
    osgViewer::ViewerBase* const viewer = viewerView ? viewerView->getViewerBase() : nullptr;
    if (!viewer || !viewer->getViewerStats() || !viewer->getViewerStats()->collectStats(category)) return;
    _stats = viewer->getViewerStats();
    _frameNumber = stamp->getFrameNumber();
}

void Sink::add(Measure measure, double amount) const {
    if (!_stats) return;
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    double sofar = 0.0;
    _stats->getAttribute(_frameNumber, nameOf(measure), sofar);
    _stats->setAttribute(_frameNumber, nameOf(measure), sofar + amount);
}

} // namespace osgParticleLesson::statistics
