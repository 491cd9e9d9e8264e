#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

class BurstBirthSource : public BirthSource {
public:
    BurstBirthSource(const Module& module, const std::vector<Parameter>& parameters)
        : _count(module.get("count"), parameters), _start(module.get("time").toNumber()),
          _interval(module.get("interval").toNumber()), _cycles(module.get("cycles").toNumber()),
          _action(module.get("action").text) {
        if (_cycles == 0.0) _cycles = never;
        if (!_action.empty()) _cycles = 0.0;
    }

    double total(double time, const ParameterValues& values, std::uint32_t /*seed*/) const override {
        return burstsUpTo(time) * countOf(values);
    }

    double mostWithin(double span, const ParameterValues& values) const override {
        return std::min(std::max(std::ceil(span / _interval), 1.0), _cycles) * countOf(values);
    }

    double nextJump(double time, std::uint32_t /*seed*/) const override {
        const double past = burstsUpTo(time);
        return past < _cycles ? timeOf(past) : never;
    }

    double burstSize(const ParameterValues& values) const override { return countOf(values); }

    double lastBirth() const override { return _action.empty() ? timeOf(_cycles - 1.0) : never; }

    double birthsOnAction(const std::string& action, const ParameterValues& values) const override {
        return action == _action ? countOf(values) : 0.0;
    }

private:
    double countOf(const ParameterValues& values) const { return std::round(_count.highest(values)); }
    double timeOf(double burst) const { return _start + burst * _interval; }

    /// The number of bursts up to and including `time`. It agrees exactly with timeOf(), however the division rounds.
    double burstsUpTo(double time) const {
        const double nearest = std::round((time - _start) / _interval);
        return std::clamp(timeOf(nearest) <= time ? nearest + 1.0 : nearest, 0.0, _cycles);
    }

    HostNumber _count;
    double _start;
    double _interval;
    double _cycles;
    std::string _action;
};

} // namespace

ModuleType describeBurst() {
    return describeBirthSource<BurstBirthSource>(
        "Burst", "Emits many particles at one moment, once or repeatedly.",
        {limited(number("count", 100.0, {0.0, large, "particles"},
                        "The number of births in each burst, rounded to a whole number."),
                 PropertyInfo::Variation::Parameters),
         fixed(number("time", 0.0, duration, "The time of the first burst.")),
         integer("cycles", 1, {0.0, large}, "The number of bursts; 0 means no end."),
         fixed(number("interval", 1.0, {0.001, large, "s"}, "The time from one burst to the next.")),
         text("action", "The name of an action. If it is set, a burst comes whenever that action is triggered, and at "
                        "no other time.")});
}

} // namespace osgParticleLesson::modules
