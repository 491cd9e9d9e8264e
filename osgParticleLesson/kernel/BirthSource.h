#pragma once

#include "kernel/HostNumber.h"

#include <cstdint>
#include <limits>

namespace osgParticleLesson {

inline constexpr double never = std::numeric_limits<double>::infinity();

/// The births that one spawn module asks for, as a function of time alone, so that any moment can be sought.
class BirthSource {
public:
    virtual ~BirthSource() = default;

    /// Births up to and including `time`, had the parameters always had these values.
    virtual double total(double time, const ParameterValues& values, std::uint32_t seed) const = 0;

    /// The most births in any `span` seconds.
    virtual double mostWithin(double span, const ParameterValues& values) const = 0;

    /// The first moment after `time` at which the total jumps, or its rate does.
    virtual double nextJump(double /*time*/, std::uint32_t /*seed*/) const { return never; }

    /// The moment after which it has no more births.
    virtual double lastBirth() const { return never; }

    /// Births for each metre that the emitter travels.
    virtual double birthsPerMeter(const ParameterValues& /*values*/) const { return 0.0; }

    /// Births when `action` is triggered.
    virtual double birthsOnAction(const std::string& /*action*/, const ParameterValues& /*values*/) const {
        return 0.0;
    }

    /// The births in each of its bursts, if it has them.
    virtual double burstSize(const ParameterValues& /*values*/) const { return 0.0; }

    /// Whether it has births in a spawn, which has no actions, travel or refills.
    bool playsInSpawns(const ParameterValues& values) const { return !refills() && mostWithin(1.0, values) > 0.0; }

    /// True if births are spread between jumps; false if they come at jumps only.
    virtual bool isContinuous() const { return false; }

    /// True if each of its particles is born again when it dies.
    virtual bool refills() const { return false; }
};

} // namespace osgParticleLesson
