#pragma once

#include "kernel/BirthSource.h"

#include <memory>

namespace osgParticleLesson {

/// A birth source of an emitter that has a `start`.
class DelayedBirths : public BirthSource {
public:
    DelayedBirths(std::unique_ptr<BirthSource> source, double delay) : _source(std::move(source)), _delay(delay) {}

    double total(double time, const ParameterValues& values, std::uint32_t seed) const override {
        return time < _delay ? 0.0 : _source->total(time - _delay + rounding * time, values, seed);
    }

    double nextJump(double time, const ParameterValues& values, std::uint32_t seed) const override {
        return time < _delay ? _delay : _delay + _source->nextJump(time - _delay + rounding * time, values, seed);
    }

    double firstBirth() const override { return _delay; }
    double lastBirth() const override { return _delay + _source->lastBirth(); }
    double mostWithin(double span, const ParameterValues& values) const override {
        return _source->mostWithin(span, values);
    }
    double birthsPerMeter(const ParameterValues& values) const override { return _source->birthsPerMeter(values); }
    double birthsOnAction(const std::string& action, const ParameterValues& values) const override {
        return _source->birthsOnAction(action, values);
    }
    double burstSize(const ParameterValues& values) const override { return _source->burstSize(values); }
    bool isContinuous() const override { return _source->isContinuous(); }
    bool refills() const override { return _source->refills(); }

private:
    /// Adding the delay to a jump's time and taking it off again must not land before the jump.
    static constexpr double rounding = 1e-12;

    std::unique_ptr<BirthSource> _source;
    double _delay;
};

} // namespace osgParticleLesson
