#pragma once

#include "formula/HostNumber.h"

#include <cstdint>
#include <limits>

namespace osgParticleLesson {

inline constexpr double never = std::numeric_limits<double>::infinity();

/// The births that one Spawn-stage module asks for, as a pure function of time, so that a seek can go to any moment.
class BirthSource {
public:
    virtual ~BirthSource() = default;

    /// The cumulative births up to and including `time`, as if the parameters had always had these values.
    virtual double total(double time, const ParameterValues& values, std::uint32_t seed) const = 0;

    /// The most births in any `span` seconds.
    virtual double mostWithin(double span, const ParameterValues& values) const = 0;

    /// The first moment after `time` at which total() or its rate is discontinuous.
    virtual double nextJump(double /*time*/, const ParameterValues& /*values*/, std::uint32_t /*seed*/) const {
        return never;
    }

    /// The moment before which travel gives no births.
    virtual double firstBirth() const { return 0.0; }

    /// The moment after which it has no more births, whatever the parameters.
    virtual double lastBirth() const { return never; }

    /// Births for each metre that the emitter travels.
    virtual double birthsPerMeter(const ParameterValues& /*values*/) const { return 0.0; }

    /// Births when `action` is triggered.
    virtual double birthsOnAction(const std::string& /*action*/, const ParameterValues& /*values*/) const {
        return 0.0;
    }

    /// The births in each of its bursts, if it has them.
    virtual double burstSize(const ParameterValues& /*values*/) const { return 0.0; }

    /// Whether it has births when played by spawn(), where there are no actions, travel or refills.
    bool playsInSpawns(const ParameterValues& values) const { return !refills() && mostWithin(1.0, values) > 0.0; }

    /// True if births are spread between jumps; false if they come at jumps only.
    virtual bool isContinuous() const { return false; }

    /// True if each of its particles is born again when it dies.
    virtual bool refills() const { return false; }
};

} // namespace osgParticleLesson
