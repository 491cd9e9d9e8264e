#include <osgParticleLesson/Statistics.h>

#include "render/Statistics.h"

#include <osgViewer/ViewerEventHandlers>

namespace osgParticleLesson {

void showStatistics(osgViewer::ViewerBase& viewer, osgViewer::StatsHandler& handler) {
    using statistics::Measure;
    if (viewer.getViewerStats()) statistics::startCollecting(*viewer.getViewerStats());
    const auto addLine = [&](const char* label, Measure measure, float multiplier, float topOfGraph) {
        handler.removeUserStatsLine(label);
        handler.addUserStatsLine(label, {1.0F, 0.6F, 0.2F, 1.0F}, {1.0F, 0.6F, 0.2F, 0.5F}, statistics::nameOf(measure),
                                 multiplier, true, false, "", "", topOfGraph);
    };
    addLine("Particles", Measure::Particles, 1.0F, 200000.0F);
    addLine("- draws", Measure::DrawCalls, 1.0F, 200.0F);
    addLine("- ms", Measure::Seconds, 1000.0F, 0.016F);
}

} // namespace osgParticleLesson
