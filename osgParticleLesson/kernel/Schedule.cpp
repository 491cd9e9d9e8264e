#include "kernel/Schedule.h"

#include <algorithm>

namespace osgParticleLesson {
namespace {

/// Bursts beyond this many in one leap are merged into one at the leap's end.
constexpr int mostJumps = 65536;

/// Birth n comes when the total passes n + 1/2, so that round rates never tie with the end of a step.
std::uint64_t wholeBirths(double total) { return static_cast<std::uint64_t>(std::clamp(total + 0.5, 0.0, 9e18)); }

std::uint64_t idOf(std::size_t birthSource, std::uint64_t index) {
    return (std::uint64_t{birthSource} << birthIndexBits) | (index & ((std::uint64_t{1} << birthIndexBits) - 1));
}

/// Cuts the runs from `first` on, and puts the pieces in the order of their times, in which a ribbon joins them.
void interleave(std::vector<Births>& births, std::size_t first) {
    constexpr std::size_t mostPieces = 65536;
    if (births.size() < first + 2) return;
    std::vector<Births> waiting(births.begin() + static_cast<std::ptrdiff_t>(first), births.end());
    births.resize(first);
    const auto isLater = [](const Births& one, const Births& other) {
        return std::pair(one.firstAge, other.firstId) < std::pair(other.firstAge, one.firstId);
    };
    std::make_heap(waiting.begin(), waiting.end(), isLater);
    while (!waiting.empty()) {
        std::pop_heap(waiting.begin(), waiting.end(), isLater);
        Births& earliest = waiting.back();
        const bool isCut = waiting.size() > 1 && births.size() < first + mostPieces;
        const Births& piece = births.emplace_back(isCut ? earliest.upTo(-waiting.front().firstAge) : earliest);
        earliest.firstId += piece.count;
        earliest.firstAge += static_cast<float>(piece.count) * earliest.ageChange;
        if ((earliest.count -= piece.count) == 0) waiting.pop_back();
        else std::push_heap(waiting.begin(), waiting.end(), isLater);
    }
}

} // namespace

Schedule::Schedule(const CompiledEffect& compiled, const CompiledEmitter& emitter)
    : _emitter(&emitter), _step(compiled.step), _progress(emitter.birthSources.size()) {}

/// The result is slightly late, so that a burst at a whole number of steps falls in the step that ends then.
double Schedule::endOf(std::int64_t step) const { return static_cast<double>(step) * _step * (1.0 + 1e-15) + 1e-12; }

/// The share of a birth source's births that take place. A burst whose particles emit children keeps at least one
/// particle, and the children are thinned instead.
double Schedule::shareOf(const BirthSource& rule, const ParameterValues& values) const {
    const double burst = _emitter->feeds && _share > 0.0 ? rule.burstSize(values) : 0.0;
    return rule.refills() ? 1.0 : burst > 0.0 ? std::max(_share, 1.0 / burst) : _share;
}

double Schedule::keptShare(const ParameterValues& values) const {
    double most = _share;
    for (const std::unique_ptr<BirthSource>& birthSource : _emitter->birthSources)
        most = std::max(most, shareOf(*birthSource, values));
    return most;
}

/// Thins `births` by the birth source's share. A burst that is left with less than one particle gets one at random,
/// because rounding would give every copy of the effect the same result.
double Schedule::thinned(const BirthSource& rule, double births, const ParameterValues& values,
                         std::uint32_t draw) const {
    const double share = shareOf(rule, values);
    const double burst = rule.burstSize(values) * share;
    const bool isDithered = births > 0.0 && burst > 0.0 && burst < 0.999;
    return births * share + (isDithered ? 0.998 * (fractionOf(hashMix(_luck + draw)) - 0.5) : 0.0);
}

double Schedule::totalAt(std::size_t birthSource, double time, const ParameterValues& values) const {
    const BirthSource& rule = *_emitter->birthSources[birthSource];
    const Progress& progress = _progress[birthSource];
    time = std::min({time, progress.end, _stop}) - progress.start;
    if (time < 0.0) return 0.0;
    const double total = rule.total(time, values, _seed + static_cast<std::uint32_t>(birthSource));
    return _share == 1.0 ? total : thinned(rule, total, values, static_cast<std::uint32_t>(birthSource));
}

std::uint64_t Schedule::issued() const {
    std::uint64_t sum = 0;
    for (const Progress& each : _progress) sum += each.issued;
    return sum;
}

void Schedule::restartAfter(std::int64_t step, const ParameterValues& values, std::uint32_t seed, std::uint32_t luck) {
    _seed = seed;
    _luck = hashMix(seed + luck);
    for (std::size_t index = 0; index < _progress.size(); ++index) {
        _progress[index] = {0.0, 0, 0.0, _emitter->sourceStartsOn[index] ? never : -1.0};
        if (!_emitter->birthSources[index]->refills())
            _progress[index].issued = wholeBirths(totalAt(index, endOf(step), values));
    }
}

void Schedule::skipTo(std::int64_t step, const ParameterValues& values) {
    for (std::size_t index = 0; index < _progress.size(); ++index)
        _progress[index].issued = wholeBirths(totalAt(index, endOf(step), values) + _progress[index].correction);
}

void Schedule::forgetRefills() {
    for (std::size_t index = 0; _emitter->refills && index < _progress.size(); ++index)
        if (_emitter->birthSources[index]->refills()) _progress[index].issued = 0;
}

template <typename Change>
void Schedule::keepPast(std::int64_t step, const ParameterValues& before, const ParameterValues& after,
                        const Change& change) {
    thread_local std::vector<double> totals;
    totals.clear();
    for (std::size_t index = 0; index < _progress.size(); ++index)
        totals.push_back(totalAt(index, endOf(step), before));
    change();
    for (std::size_t index = 0; index < _progress.size(); ++index)
        _progress[index].correction += totals[index] - totalAt(index, endOf(step), after);
}

void Schedule::changeParameters(std::int64_t step, const ParameterValues& before, const ParameterValues& after) {
    keepPast(step, before, after, [] {});
}

void Schedule::setShare(std::int64_t step, double share, const ParameterValues& values) {
    if (share != _share) keepPast(step, values, values, [&] { _share = share; });
}

void Schedule::stopAt(std::int64_t step, double time, const ParameterValues& values) {
    keepPast(step, values, values, [&] { _stop = time; });
}

void Schedule::turn(std::int64_t step, std::size_t birthSource, bool on, const ParameterValues& values) {
    Progress& progress = _progress[birthSource];
    // A Refill issues its births only once, so turning it on again does not restart it.
    if (!on || (_emitter->birthSources[birthSource]->refills() && progress.issued > 0)) {
        progress.end = on ? never : std::min(progress.end, endOf(step));
        return;
    }
    keepPast(step, values, values, [&] {
        progress.start = endOf(step) + 1e-6 * _step;
        progress.end = never;
    });
}

bool Schedule::refillsIn(std::int64_t step) const {
    for (std::size_t index = 0; _emitter->refills && index < _progress.size(); ++index)
        if (_emitter->birthSources[index]->refills() && _progress[index].end != never) return false;
    return endOf(step - 1) < _stop;
}

double Schedule::lastBirth() const {
    double last = -never;
    for (std::size_t index = 0; index < _progress.size(); ++index)
        last = std::max(last, std::min({_progress[index].start + _emitter->birthSources[index]->lastBirth(),
                                        _progress[index].end, _stop}));
    return last;
}

bool Schedule::isQuietAfter(std::int64_t step, const ParameterValues& values) const {
    for (std::size_t index = 0; index < _progress.size(); ++index) {
        const BirthSource& rule = *_emitter->birthSources[index];
        const double end = std::min({_progress[index].start + rule.lastBirth(), _progress[index].end, _stop});
        if (end > endOf(step) && rule.mostWithin(1.0, values) > 0.0) return false;
    }
    return true;
}

void Schedule::takeAction(std::int64_t step, const std::string& action, const ParameterValues& values,
                          std::vector<Births>& births) {
    for (std::size_t index = 0; index < _progress.size(); ++index) {
        const BirthSource& rule = *_emitter->birthSources[index];
        const std::uint64_t count =
            wholeBirths(thinned(rule, rule.birthsOnAction(action, values), values, static_cast<std::uint32_t>(step)));
        if (count == 0 || endOf(step - 1) >= std::min(_progress[index].end, _stop)) continue;
        births.push_back({idOf(index, _progress[index].issued), count, 0.0F, 0.0F});
        _progress[index].issued += count;
        _progress[index].correction += static_cast<double>(count);
    }
}

Schedule::Progress Schedule::plan(std::size_t birthSource, std::int64_t after, std::int64_t step, double share,
                                  double metres, const ParameterValues& values, std::vector<Births>& births) const {
    const BirthSource& rule = *_emitter->birthSources[birthSource];
    Progress progress = _progress[birthSource];
    const double start = endOf(step - 1);
    const double begin = endOf(after);
    const double finish = share < 1.0 ? start + share * _step : endOf(step);
    const double end = std::min({finish, progress.end, _stop});
    if (end <= begin) return progress;

    const double travelRate = metres > 0.0 && begin >= rule.firstBirth()
                                  ? metres * rule.birthsPerMeter(values) * _share / (finish - begin)
                                  : 0.0;
    const auto total = [&](double time) {
        return totalAt(birthSource, time, values) + progress.correction + travelRate * (time - begin);
    };
    int jumps = 0;
    for (double from = begin; from < end;) {
        const double jump = from < progress.start ? 0.0
                                                  : rule.nextJump(from - progress.start, values,
                                                                  _seed + static_cast<std::uint32_t>(birthSource));
        double to = ++jumps > mostJumps ? end : std::min(progress.start + jump, end);
        if (to <= from) to = end;
        const double totalAfter = total(to);
        if (const std::uint64_t due = wholeBirths(totalAfter); due > progress.issued) {
            const double gained = rule.isContinuous() ? totalAfter - total(from) : 0.0;
            const double spacing = gained > 0.0 ? (to - from) / gained : 0.0;
            const double first = to - (totalAfter - (static_cast<double>(progress.issued) + 0.5)) * spacing;
            births.push_back(
                {idOf(birthSource, progress.issued), due - progress.issued,
                 static_cast<float>(std::min((start - first) / _step, static_cast<double>(step - 1 - after))),
                 static_cast<float>(-std::min(spacing / _step, static_cast<double>(step - after)))});
            progress.issued = due;
        }
        from = to;
    }
    progress.correction += travelRate * (end - begin);
    return progress;
}

void Schedule::takeSteps(std::int64_t after, std::int64_t step, double metres, const ParameterValues& values,
                         std::vector<Births>& births) {
    const std::size_t first = births.size();
    for (std::size_t index = 0; index < _progress.size(); ++index)
        _progress[index] = plan(index, after, step, 1.0, metres, values, births);
    if (_emitter->look.primitive == Look::Primitive::Ribbon) interleave(births, first);
}

void Schedule::preview(std::int64_t step, double share, double metres, const ParameterValues& values,
                       std::vector<Births>& births) const {
    const std::size_t first = births.size();
    for (std::size_t index = 0; index < _progress.size(); ++index)
        plan(index, step - 1, step, share, metres, values, births);
    if (_emitter->look.primitive == Look::Primitive::Ribbon) interleave(births, first);
}

} // namespace osgParticleLesson
