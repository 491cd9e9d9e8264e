#include "gpu/GpuReport.h"

#include <utility>

namespace osgParticleLesson {

void GpuReport::give(const Verdict& verdict) {
    const std::lock_guard lock(_mutex);
    if (!_verdict) _verdict = verdict;
    if (_verdict->refusal.empty()) _verdict->refusal = verdict.refusal;
    _verdict->isSoftware = _verdict->isSoftware || verdict.isSoftware;
}

std::optional<GpuReport::Verdict> GpuReport::verdict() const {
    const std::lock_guard lock(_mutex);
    return _verdict;
}

void GpuReport::deliver(std::uint64_t logPosition, const std::vector<Hit>& hits) {
    const std::lock_guard lock(_mutex);
    if (logPosition <= _delivered) return;
    _delivered = logPosition;
    _hits.insert(_hits.end(), hits.begin(), hits.end());
}

std::vector<Hit> GpuReport::takeHits() {
    const std::lock_guard lock(_mutex);
    return std::exchange(_hits, {});
}

} // namespace osgParticleLesson
