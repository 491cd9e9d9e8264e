#include "modules/Describe.h"

#include <algorithm>
#include <cmath>

namespace osgParticleLesson::modules {
namespace {

class RateBirthSource : public BirthSource {
public:
    RateBirthSource(const Module& module, const std::vector<Parameter>& parameters)
        : _rate(module.get("perSecond"), parameters), _delay(module.get("delay").toNumber()),
          _duration(module.get("duration").toNumber()), _pause(module.get("pause").toNumber()),
          _durationSpread(module.get("durationSpread").toNumber()), _pauseSpread(module.get("pauseSpread").toNumber()),
          _cycles(module.get("cycles").toNumber()), _startsPaused(module.get("startsPaused").toFlag()) {
        if (_cycles == 0.0) _cycles = never;
        if (_duration > 0.0 || _durationSpread > 0.0) _duration = std::max(_duration, shortestRun);
    }

    double total(double time, const ParameterValues& values, std::uint32_t seed) const override {
        if (_duration == 0.0) return _rate.integral(std::max(time - _delay, 0.0), values);
        double births = 0.0;
        walk(time, seed, [&](double times, double seconds) { births += times * _rate.integral(seconds, values); });
        return births;
    }

    double nextJump(double time, std::uint32_t seed) const override {
        if (_duration == 0.0) return time < _delay ? _delay : never;
        return walk(time + 1e-9 * (1.0 + time), seed, [](double, double) {});
    }

    double mostWithin(double span, const ParameterValues& values) const override {
        const double runs = std::min(std::floor(span / std::max(_duration + _pause, shortestRun)) + 2.0, _cycles);
        return _rate.highest(values) * (_duration == 0.0 ? span : std::min(span, runs * (_duration + _durationSpread)));
    }

    double lastBirth() const override {
        if (_duration == 0.0) return _delay + _rate.lastNonZero();
        return _delay + _cycles * (_duration + _durationSpread + _pause + _pauseSpread) -
               (_startsPaused ? 0.0 : _pause + _pauseSpread);
    }

    bool isContinuous() const override { return true; }

private:
    static constexpr double shortestRun = 0.001;

    /// Random cycle lengths repeat after this many, so that a seek to any time takes constant time.
    static constexpr std::uint32_t patternLength = 32;

    /// Calls `visit(times, seconds)` for the runs up to `time`, where a run of `seconds` has occurred `times` times.
    /// Returns the time at which births next start or stop.
    template <typename Visit> double walk(double time, std::uint32_t seed, const Visit& visit) const {
        const std::uint32_t length = _durationSpread > 0.0 || _pauseSpread > 0.0 ? patternLength : 1;
        const auto chance = [&](std::uint32_t draw) { return fractionOf(hashMix(hashMix(seed) + draw)); };
        const auto runOf = [&](std::uint32_t cycle) { return _duration + _durationSpread * chance(2 * cycle); };
        const auto pauseOf = [&](std::uint32_t cycle) { return _pause + _pauseSpread * chance(2 * cycle + 1); };
        double period = 0.0;
        for (std::uint32_t cycle = 0; cycle < length; ++cycle) period += runOf(cycle) + pauseOf(cycle);
        const double patterns = std::clamp(std::floor((time - _delay) / period), 0.0, std::floor(_cycles / length));

        double next = never;
        double start = _delay + patterns * period;
        for (std::uint32_t cycle = 0; cycle < length; ++cycle) {
            visit(patterns, runOf(cycle));
            if (patterns * length + cycle >= _cycles) continue;
            const double begins = start + (_startsPaused ? pauseOf(cycle) : 0.0);
            visit(1.0, std::clamp(time - begins, 0.0, runOf(cycle)));
            start += runOf(cycle) + pauseOf(cycle);
            for (const double edge : {begins, begins + runOf(cycle), start})
                if (edge > time) next = std::min(next, edge);
        }
        return next;
    }

    HostNumber _rate;
    double _delay;
    double _duration;
    double _pause;
    double _durationSpread;
    double _pauseSpread;
    double _cycles;
    bool _startsPaused;
};

} // namespace

ModuleType describeRate() {
    return describeBirthSource<RateBirthSource>(
        "Rate",
        "Emits a steady stream of particles, spread evenly in time. A curve's time counts from the start of each run.",
        {number("perSecond", 100.0, {0.0, large, "1/s"}, "The number of births per second."),
         fixed(number("delay", 0.0, duration, "The time at which births start.")),
         fixed(number("duration", 0.0, duration, "How long each run of births lasts; 0 means no end.")),
         integer("cycles", 1, {0.0, large}, "The number of runs of births; 0 means no end."),
         fixed(number("pause", 0.0, duration, "The time between runs of births.")),
         fixed(number("durationSpread", 0.0, duration,
                      "The most that is added at random to the duration of each run of births.")),
         fixed(number("pauseSpread", 0.0, duration,
                      "The most that is added at random to each pause between runs of births.")),
         flag("startsPaused", false, "Whether a pause comes before the first run of births.")});
}

} // namespace osgParticleLesson::modules
