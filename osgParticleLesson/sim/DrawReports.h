#pragma once

#include <osgParticleLesson/Diagnostic.h>

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>

namespace osgParticleLesson {

/// What draws have to tell the instances of a world, by Frame::instance. Any thread may use it.
class DrawReports {
public:
    struct Report {
        bool isCutShort = false;         ///< Whether a draw has lacked the memory for all its particles.
        bool wantsSample = false;        ///< Whether a draw would use a sample of its particles on the GPU.
        std::optional<Diagnostic> fault; ///< How the host's state has lately kept a draw from working.
        unsigned int faultAge = 0;       ///< In frames.
    };

    void noteCutShort(std::uint64_t instance) {
        const std::lock_guard lock(_mutex);
        _reports[instance].isCutShort = true;
    }

    void wantSample(std::uint64_t instance) {
        const std::lock_guard lock(_mutex);
        _reports[instance].wantsSample = true;
    }

    void noteFault(std::uint64_t instance, const Diagnostic& fault) {
        const std::lock_guard lock(_mutex);
        _reports[instance].fault = fault;
        _reports[instance].faultAge = 0;
    }

    Report of(std::uint64_t instance) {
        const std::lock_guard lock(_mutex);
        const auto found = _reports.find(instance);
        return found == _reports.end() ? Report() : found->second;
    }

    void forget(std::uint64_t instance) {
        const std::lock_guard lock(_mutex);
        _reports.erase(instance);
    }

    /// Call once per frame. It forgets the faults that have not recurred.
    void age() {
        constexpr unsigned int framesRemembered = 2;
        const std::lock_guard lock(_mutex);
        for (auto& [instance, report] : _reports)
            if (report.fault && ++report.faultAge > framesRemembered) report.fault.reset();
    }

private:
    std::mutex _mutex;
    std::map<std::uint64_t, Report> _reports;
};

} // namespace osgParticleLesson
