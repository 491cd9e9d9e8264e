#include "sight/SightIndex.h"

namespace osgParticleLesson {

void SightIndex::build(const Timeline& timeline, const std::vector<Silhouette>& silhouettes, const Frame& frame) {
    invalidate();
    std::size_t used = 0;
    for (const Silhouette& silhouette : silhouettes) {
        if (!SightCloud::hasAny(*timeline.compiled(), silhouette, frame)) continue;
        if (used == _clouds.size()) _clouds.emplace_back();
        _clouds[used++].read(*timeline.compiled(), silhouette, frame);
    }
    _clouds.resize(used);
    _compiled = timeline.compiled();
    _stepsTaken = timeline.present().stepsTaken;
    _time = timeline.time();
    _nodeToWorld = timeline.nodeToWorld();
}

} // namespace osgParticleLesson
