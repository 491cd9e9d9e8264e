#include "formula/HostRate.h"
#include "modules/Describe.h"

#include <algorithm>
#include <cmath>

namespace osgParticleLesson::modules {
namespace {

class RateBirthSource : public BirthSource {
public:
    RateBirthSource(const Module& module, const std::vector<Parameter>& parameters)
        : _rate(module, "perSecond", parameters), _delay(module, "delay", parameters),
          _duration(module, "duration", parameters), _pause(module, "pause", parameters),
          _durationSpread(module, "durationSpread", parameters), _pauseSpread(module, "pauseSpread", parameters),
          _cycles(module.get("cycles").toNumber()), _startsPaused(module.get("startsPaused").toFlag()) {
        if (_cycles == 0.0) _cycles = never;
    }

    double total(double time, const ParameterValues& values, std::uint32_t seed) const override {
        if (!hasRuns(values)) return _rate.integral(std::max(time - _delay.at(values), 0.0), values);
        double births = 0.0;
        walk(runsFor(values), time, seed,
             [&](double times, double seconds) { births += times * _rate.integral(seconds, values); });
        return births;
    }

    double nextJump(double time, const ParameterValues& values, std::uint32_t seed) const override {
        if (hasRuns(values)) return walk(runsFor(values), time + 1e-9 * (1.0 + time), seed, [](double, double) {});
        const double delay = _delay.at(values);
        return time < delay ? delay : never;
    }

    double mostWithin(double span, const ParameterValues& values) const override {
        if (!hasRuns(values)) return _rate.highest(values) * span;
        const Runs runs = runsFor(values);
        const double count = std::min(std::floor(span / (runs.duration + runs.pause)) + 2.0, _cycles);
        return _rate.highest(values) * std::min(span, count * (runs.duration + runs.durationSpread));
    }

    double lastBirth() const override {
        const bool mayHaveNoRuns = _duration.range().low + _durationSpread.range().low == 0.0;
        const double withNoRuns = mayHaveNoRuns ? _rate.lastNonZero() : 0.0;
        if (_duration.range().high + _durationSpread.range().high == 0.0) return _delay.range().high + withNoRuns;
        const double pause = _pause.range().high + _pauseSpread.range().high;
        const double cycle = std::max(_duration.range().high, shortestRun) + _durationSpread.range().high + pause;
        return _delay.range().high + std::max(withNoRuns, _cycles * cycle - (_startsPaused ? 0.0 : pause));
    }

    bool isContinuous() const override { return true; }

private:
    static constexpr double shortestRun = 0.001;

    /// Random cycle lengths repeat after this many, so that a seek to any time takes constant time.
    static constexpr std::uint32_t patternLength = 32;

    struct Runs {
        double delay, duration, pause, durationSpread, pauseSpread;
    };

    bool hasRuns(const ParameterValues& values) const {
        return _duration.at(values) > 0.0 || _durationSpread.at(values) > 0.0;
    }

    Runs runsFor(const ParameterValues& values) const {
        return {_delay.at(values), std::max(_duration.at(values), shortestRun), _pause.at(values),
                _durationSpread.at(values), _pauseSpread.at(values)};
    }

    /// Calls `visit(times, seconds)` for the runs up to `time`, where a run of `seconds` has occurred `times` times.
    /// Returns the time at which births next start or stop.
    template <typename Visit> double walk(const Runs& runs, double time, std::uint32_t seed, const Visit& visit) const {
        const std::uint32_t length = runs.durationSpread > 0.0 || runs.pauseSpread > 0.0 ? patternLength : 1;
        const auto chance = [&](std::uint32_t draw) { return fractionOf(hashMix(hashMix(seed) + draw)); };
        const auto runOf = [&](std::uint32_t cycle) { return runs.duration + runs.durationSpread * chance(2 * cycle); };
        const auto pauseOf = [&](std::uint32_t cycle) { return runs.pause + runs.pauseSpread * chance(2 * cycle + 1); };
        double period = 0.0;
        for (std::uint32_t cycle = 0; cycle < length; ++cycle) period += runOf(cycle) + pauseOf(cycle);
        const double patterns = std::clamp(std::floor((time - runs.delay) / period), 0.0, std::floor(_cycles / length));

        double next = never;
        double start = runs.delay + patterns * period;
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

    HostRate _rate;
    HostNumber _delay, _duration, _pause, _durationSpread, _pauseSpread;
    double _cycles;
    bool _startsPaused;
};

bool hasDuration(const Configurable& rate) { return rate.get("duration") != Value(0.0); }

} // namespace

ModuleType describeRate() {
    return describeBirthSource<RateBirthSource>(
        "Rate", "Emits a steady stream. A curve's time counts from the start of each run.",
        {number("perSecond", 100.0, {0.0, large, "1/s"}, "The births per second."),
         byParameters(number("delay", 0.0, duration, "When births start.")),
         byParameters(number("duration", 0.0, duration, "How long each run lasts; 0 means no end.")),
         onlyIf(hasDuration, integer("cycles", 1, {0.0, large}, "The number of runs; 0 means no end.")),
         byParameters(onlyIf(hasDuration, number("pause", 0.0, duration, "The time between runs."))),
         byParameters(rare(
             onlyIf(hasDuration, number("durationSpread", 0.0, duration, "The most added at random to each run.")))),
         byParameters(rare(
             onlyIf(hasDuration, number("pauseSpread", 0.0, duration, "The most added at random to each pause.")))),
         rare(onlyIf(hasDuration, flag("startsPaused", false, "Whether a pause comes first.")))});
}

} // namespace osgParticleLesson::modules
