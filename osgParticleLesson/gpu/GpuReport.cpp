#include "gpu/GpuReport.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace osgParticleLesson {

void GpuReport::give(const Verdict& verdict) {
    const std::lock_guard lock(_mutex);
    if (!_verdict) _verdict = verdict;
    if (_verdict->refusal.empty()) _verdict->refusal = verdict.refusal;
    _verdict->isSoftware = _verdict->isSoftware || verdict.isSoftware;
    _verdict->hasCompute = _verdict->hasCompute && verdict.hasCompute;
}

std::optional<GpuReport::Verdict> GpuReport::verdict() const {
    const std::lock_guard lock(_mutex);
    return _verdict;
}

void GpuReport::deliver(Survey survey) {
    const std::lock_guard lock(_mutex);
    if (!_survey || survey.position > _survey->position) _survey = std::make_shared<const Survey>(std::move(survey));
}

std::shared_ptr<const GpuReport::Survey> GpuReport::survey() const {
    const std::lock_guard lock(_mutex);
    return _survey;
}

void GpuReport::deliver(std::uint64_t logPosition, std::vector<Hit> hits) {
    std::sort(hits.begin(), hits.end(), [](const Hit& left, const Hit& right) {
        return std::tie(left.emitter, left.id) < std::tie(right.emitter, right.id);
    });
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
