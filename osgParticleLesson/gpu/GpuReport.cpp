#include "gpu/GpuReport.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace osgParticleLesson {

std::shared_ptr<GpuReport> GpuReport::makeSibling() const {
    auto sibling = std::make_shared<GpuReport>();
    sibling->_driver = _driver;
    return sibling;
}

void GpuReport::give(const DriverSupport& support) {
    const std::lock_guard lock(_driver->mutex);
    DriverSupport& known = _driver->support ? *_driver->support : _driver->support.emplace(support);
    if (known.refusal.empty()) known.refusal = support.refusal;
    known.isSoftware = known.isSoftware || support.isSoftware;
    known.hasCompute = known.hasCompute && support.hasCompute;
}

std::optional<GpuReport::DriverSupport> GpuReport::support() const {
    const std::lock_guard lock(_driver->mutex);
    return _driver->support;
}

void GpuReport::deliver(Readback readback) {
    const std::lock_guard lock(_mutex);
    if (!_readback || readback.position > _readback->position)
        _readback = std::make_shared<const Readback>(std::move(readback));
}

std::shared_ptr<const GpuReport::Readback> GpuReport::readback() const {
    const std::lock_guard lock(_mutex);
    return _readback;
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
