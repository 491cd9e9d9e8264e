#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

class BurstBirthSource : public BirthSource {
public:
    BurstBirthSource(const Module& module, const std::vector<Parameter>& parameters)
        : _count(module, "count", parameters), _start(module, "time", parameters),
          _interval(module, "interval", parameters), _cycles(module.get("cycles").toNumber()),
          _action(module.get("action").text) {
        if (_cycles == 0.0) _cycles = never;
        if (!_action.empty()) _cycles = 0.0;
    }

    double total(double time, const ParameterValues& values, std::uint32_t /*seed*/) const override {
        return burstsUpTo(time, values) * countOf(values);
    }

    double mostWithin(double span, const ParameterValues& values) const override {
        return std::min(std::max(std::ceil(span / _interval.at(values)), 1.0), _cycles) * countOf(values);
    }

    double nextJump(double time, const ParameterValues& values, std::uint32_t /*seed*/) const override {
        const double past = burstsUpTo(time, values);
        return past < _cycles ? timeOf(past, values) : never;
    }

    double burstSize(const ParameterValues& values) const override { return countOf(values); }

    double lastBirth() const override {
        return _action.empty() ? _start.range().high + (_cycles - 1.0) * _interval.range().high : never;
    }

    double birthsOnAction(const std::string& action, const ParameterValues& values) const override {
        return action == _action ? countOf(values) : 0.0;
    }

private:
    double countOf(const ParameterValues& values) const { return std::round(_count.at(values)); }
    double timeOf(double burst, const ParameterValues& values) const {
        return _start.at(values) + burst * _interval.at(values);
    }

    /// The number of bursts up to and including `time`. It agrees exactly with timeOf(), however the division rounds.
    double burstsUpTo(double time, const ParameterValues& values) const {
        const double nearest = std::round((time - _start.at(values)) / _interval.at(values));
        return std::clamp(timeOf(nearest, values) <= time ? nearest + 1.0 : nearest, 0.0, _cycles);
    }

    HostNumber _count;
    HostNumber _start;
    HostNumber _interval;
    double _cycles;
    std::string _action;
};

bool isTimed(const Configurable& burst) { return burst.get("action").text.empty(); }
bool isRepeated(const Configurable& burst) { return isTimed(burst) && burst.get("cycles").toNumber() != 1.0; }

} // namespace

ModuleType describeBurst() {
    return describeBirthSource<BurstBirthSource>(
        "Burst", "Emits many particles at one moment, once or repeatedly.",
        {byParameters(number("count", 100.0, {0.0, large, "particles"}, "The births in each burst, rounded.")),
         byParameters(onlyIf(isTimed, number("time", 0.0, duration, "The time of the first burst."))),
         onlyIf(isTimed, integer("cycles", 1, {0.0, large}, "The number of bursts; 0 means no end.")),
         byParameters(onlyIf(isRepeated, number("interval", 1.0, {0.001, large, "s"}, "The time between bursts."))),
         text("action", "If named, bursts come only when that action is triggered.")});
}

} // namespace osgParticleLesson::modules
