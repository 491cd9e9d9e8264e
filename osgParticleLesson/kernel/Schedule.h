#pragma once

#include "kernel/CompiledEffect.h"
#include "kernel/SpawnFrame.h"

#include <algorithm>
#include <cmath>

namespace osgParticleLesson {

/// A run of births with consecutive ids and evenly spaced times.
struct Births {
    std::uint64_t firstId = 0;
    std::uint64_t count = 0;
    float firstAge = 0.0F; ///< In steps, at the step's start; -1 for a birth at its end.
    float ageChange = 0.0F;
    /// The stride between successive ids. It is above 1 only when births are subsampled.
    std::uint32_t idStep = 1;
    std::shared_ptr<const SpawnFrame> spawn{}; ///< Null for births at the node's own origin.

    /// The births that come within the first `share` of the step.
    Births upTo(float share) const {
        const double fitting = firstAge < -share  ? 0.0
                               : ageChange < 0.0F ? std::floor((firstAge + share) / -ageChange) + 1.0
                                                  : static_cast<double>(count);
        return {firstId,  std::min(count, static_cast<std::uint64_t>(std::min(fitting, 1e18))),
                firstAge, ageChange,
                idStep,   spawn};
    }

    float ageOf(std::uint32_t index) const { return std::max(firstAge + static_cast<float>(index) * ageChange, -1.0F); }
};

/// Turns an emitter's birth sources into the births of each step. It knows nothing of where particles are kept.
class Schedule {
public:
    /// The state of one birth source.
    struct Progress {
        double correction = 0.0; ///< Added to the source's total(), for changes, actions and travel.
        std::uint64_t issued = 0;
        double start = 0.0; ///< When the birth source's own time began.
        double end = never;
    };

    Schedule(const CompiledEffect& compiled, const CompiledEmitter& emitter);

    const slabs::Vector<Progress>& progress() const { return _progress; }

    /// Restores progress that progress() gave earlier. `first` points to one entry for each birth source.
    void setProgress(const Progress* first) { std::copy_n(first, _progress.size(), _progress.begin()); }

    /// The number of births that have been issued or skipped.
    std::uint64_t issued() const;

    /// The requested share of births, and the largest share that any birth source really keeps.
    double share() const { return _share; }
    double keptShare(const ParameterValues& values) const;

    /// Restarts as if every step up to and including `step` had been taken, except that refills are yet to be born.
    /// `luck` seeds the dithering of a burst that is thinned to less than one particle.
    void restartAfter(std::int64_t step, const ParameterValues& values, std::uint32_t seed, std::uint32_t luck);

    /// Skips the births up to and including `step`, and leaves the rest of the state unchanged.
    void skipTo(std::int64_t step, const ParameterValues& values);

    /// Makes the refills ones that are yet to be born.
    void forgetRefills();

    /// These change the births after `step`, and leave earlier births unchanged.
    void changeParameters(std::int64_t step, const ParameterValues& before, const ParameterValues& after);
    void setShare(std::int64_t step, double share, const ParameterValues& values);
    void stopAt(std::int64_t step, double time, const ParameterValues& values);

    /// Halts one birth source after `step`, or starts it from its beginning.
    void turn(std::int64_t step, std::size_t birthSource, bool on, const ParameterValues& values);

    /// Appends the births of an action, at the start of `step`.
    void takeAction(std::int64_t step, const std::string& action, const ParameterValues& values,
                    std::vector<Births>& births);

    /// Appends the births from the end of step `after` to the end of `step`, in which the emitter travels `metres`.
    void takeSteps(std::int64_t after, std::int64_t step, double metres, const ParameterValues& values,
                   std::vector<Births>& births);

    /// Appends the births in the first `share` of `step`, without advancing the schedule.
    void preview(std::int64_t step, double share, double metres, const ParameterValues& values,
                 std::vector<Births>& births) const;

    /// The moment after which there are no more births, as things stand.
    double lastBirth() const;

    /// Whether only actions, travel, or a change of parameters, share or stop can cause a birth after `step`.
    bool isQuietAfter(std::int64_t step, const ParameterValues& values) const;

    /// Whether dead refills are born again in `step`: no Refill is switched off, and the step began before any stop.
    bool refillsIn(std::int64_t step) const;

    /// The seconds from the start of the prewarming to the end of `step`.
    double endOf(std::int64_t step) const;

private:
    double shareOf(const BirthSource& rule, const ParameterValues& values) const;
    double thinned(const BirthSource& rule, double births, const ParameterValues& values, std::uint32_t draw) const;
    double totalAt(std::size_t birthSource, double time, const ParameterValues& values) const;
    template <typename Change>
    void keepPast(std::int64_t step, const ParameterValues& before, const ParameterValues& after, const Change& change);
    Progress plan(std::size_t birthSource, std::int64_t after, std::int64_t step, double share, double metres,
                  const ParameterValues& values, std::vector<Births>& births) const;

    const CompiledEmitter* _emitter;
    double _step;
    double _share = 1.0;
    double _stop = never;
    std::uint32_t _seed = 0;
    std::uint32_t _luck = 0;
    slabs::Vector<Progress> _progress;
};

} // namespace osgParticleLesson
