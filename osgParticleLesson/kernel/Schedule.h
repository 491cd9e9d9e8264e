#pragma once

#include "kernel/Program.h"

namespace osgParticleLesson {

/// A run of births with consecutive ids and evenly spaced times.
struct Births {
    std::uint64_t firstId = 0;
    std::uint64_t count = 0;
    float firstAge = 0.0F; ///< In steps, at the step's start; -1 for a birth at its end.
    float ageChange = 0.0F;

    /// Those that come within the first `share` of the step.
    Births upTo(float share) const {
        const double fitting = firstAge < -share  ? 0.0
                               : ageChange < 0.0F ? std::floor((firstAge + share) / -ageChange) + 1.0
                                                  : static_cast<double>(count);
        return {firstId, std::min(count, static_cast<std::uint64_t>(std::min(fitting, 1e18))), firstAge, ageChange};
    }

    float ageOf(std::uint32_t index) const { return std::max(firstAge + static_cast<float>(index) * ageChange, -1.0F); }
};

/// Turns an emitter's spawn modules into the births of each step. It knows nothing of where particles are kept.
class Schedule {
public:
    Schedule(const Program& program, const EmitterProgram& emitter);

    /// Starts as if every step up to and including `step` had been taken, though with refills still to come.
    /// Returns the births that this passes over.
    std::uint64_t restartAfter(std::int64_t step, const ParameterValues& values);

    /// Keeps the births that are past as they were, when parameters change after `step`.
    void changeParameters(std::int64_t step, const ParameterValues& before, const ParameterValues& after);

    /// Appends the births of an action, at the start of a step.
    void takeAction(const std::string& action, const ParameterValues& values, std::vector<Births>& births);

    /// Appends the births from the end of step `after` to the end of `step`.
    void takeSteps(std::int64_t after, std::int64_t step, const ParameterValues& values, std::vector<Births>& births);

    /// Appends the births in the first `share` of `step`, and stays where it is.
    void preview(std::int64_t step, double share, const ParameterValues& values, std::vector<Births>& births) const;

private:
    struct Progress {
        double correction = 0.0; ///< What to add to the spawner's total for changed parameters and actions.
        std::uint64_t issued = 0;
    };

    double endOf(std::int64_t step) const;
    std::uint64_t plan(std::size_t spawner, std::int64_t after, std::int64_t step, double share,
                       const ParameterValues& values, std::vector<Births>& births) const;

    const EmitterProgram* _emitter;
    double _step;
    std::vector<Progress> _progress;
};

} // namespace osgParticleLesson
