#include "sim/replay/Repeats.h"

#include <unordered_map>

namespace osgParticleLesson {
namespace {

/// The indices of the commands that may have been given between two times.
std::pair<std::size_t, std::size_t> rangeOf(const Ring<Command>& commands, double from, double to) {
    std::size_t first = commands.countWhile([&](const Command& each) { return each.time < from; });
    while (first > 0 && commands[first - 1].time + commands[first - 1].span >= from) --first;
    return {first, commands.countWhile([&](const Command& each) { return each.time <= to; })};
}

/// Pairs events with recorded ones: in their recorded order while that holds, and otherwise by a hashed grid.
class EventMatcher {
public:
    /// `tolerance` is in the node's units.
    EventMatcher(Ring<Command>& commands, double from, double to, std::uint32_t pass, double tolerance)
        : _pass(pass), _tolerance(tolerance) {
        for (auto [index, end] = rangeOf(commands, from, to); index < end; ++index)
            if (commands[index].isEvent() && commands[index].pass != pass) _recorded.push_back(&commands[index]);
    }

    bool match(const Command& event) {
        if (_recorded.empty()) return false;
        if (_next < _recorded.size() && take(_next, event)) return true;
        if (_cells.empty())
            for (std::size_t index = _recorded.size(); index-- > 0;)
                _cells[keyOf(*_recorded[index], 0)].push_back(index);
        for (int neighbour = 0; neighbour < (event.spawn ? 27 : 1); ++neighbour) {
            const auto cell = _cells.find(keyOf(event, neighbour));
            if (cell == _cells.end()) continue;
            std::vector<std::size_t>& indices = cell->second;
            while (!indices.empty() && _recorded[indices.back()]->pass == _pass) indices.pop_back();
            constexpr std::size_t mostTried = 16;
            for (std::size_t back = 1; back <= std::min(indices.size(), mostTried); ++back) {
                if (!take(indices[indices.size() - back], event)) continue;
                indices.erase(indices.end() - static_cast<std::ptrdiff_t>(back));
                return true;
            }
        }
        return false;
    }

    /// The time of the recorded event that was matched last.
    std::optional<double> lastTime() const {
        return _next > 0 ? std::optional(_recorded[_next - 1]->time) : std::nullopt;
    }

private:
    /// Neighbour 0 is the event's own cell. A cell's diagonal is the tolerance, so all its events match.
    std::uint64_t keyOf(const Command& event, int neighbour) const {
        std::uint64_t key = event.index;
        for (int axis = 0; event.spawn && axis < 3; ++axis, neighbour /= 3) {
            const auto cell =
                static_cast<std::int64_t>(std::floor(event.spawn->position[axis] * std::sqrt(3.0) / _tolerance));
            key = (key + static_cast<std::uint64_t>(cell + (neighbour + 1) % 3)) * 0x9E3779B97F4A7C15U;
        }
        return key;
    }

    bool take(std::size_t index, const Command& event) {
        Command& recorded = *_recorded[index];
        if (recorded.pass == _pass || !recorded.setsSameAs(event) ||
            (event.spawn && (event.spawn->position - recorded.spawn->position).length() > _tolerance))
            return false;
        recorded.pass = _pass;
        _next = index + 1;
        return true;
    }

    std::uint32_t _pass;
    double _tolerance;
    std::vector<Command*> _recorded;
    std::size_t _next = 0;
    std::unordered_map<std::uint64_t, std::vector<std::size_t>> _cells; ///< Each lists its earliest event last.
};

/// A value that lies among the recorded ones counts as the same curve, sampled at another moment.
bool isRecordedSetting(const Command& setting, const Record& record, const Controls& atFirst, double from, double to) {
    osg::BoundingBoxd seen(setting.valueIn(atFirst), setting.valueIn(atFirst));
    int changes = 0;
    bool isAmongThem = setting.value == setting.valueIn(atFirst);
    for (auto [index, end] = rangeOf(record.commands(), from, to); index < end; ++index) {
        if (!record.commands()[index].setsSameAs(setting)) continue;
        seen.expandBy(record.commands()[index].value);
        ++changes;
        isAmongThem = isAmongThem || setting.value == record.commands()[index].value;
    }
    if (setting.kind == Command::Kind::WindField) return isAmongThem;

    // Between its samples, a curve may turn a little beyond them.
    const double beyond = changes > 1 ? 0.5 * seen.radius() : 0.0;
    return seen.contains(setting.value, beyond + 1e-6 * (1.0 + setting.value.length()));
}

} // namespace

std::optional<double> dropRepeats(std::vector<Command>& given, Record& record, double from, double to,
                                  std::uint32_t pass) {
    const double slack = std::min(to - from, 0.1) * 1.5 + 0.02;
    from = std::max(from - slack, 0.0);
    to += slack;
    EventMatcher events(record.commands(), from, to, pass, 1.0);
    const Controls atFirst = record.controlsAt(from);
    given.erase(std::remove_if(given.begin(), given.end(),
                               [&](const Command& each) {
                                   return each.isEvent() ? events.match(each)
                                                         : isRecordedSetting(each, record, atFirst, from, to);
                               }),
                given.end());
    return events.lastTime();
}

void dropRepeatedEvents(std::vector<Command>& given, Record& record, double time, std::uint32_t pass) {
    constexpr double slack = 0.02;
    EventMatcher events(record.commands(), time - slack, time, pass, 0.05);
    given.erase(std::remove_if(given.begin(), given.end(),
                               [&](const Command& each) { return each.isEvent() && events.match(each); }),
                given.end());
}

void dropSuppliedRepeats(std::vector<Command>& supplied, Record& record, std::uint32_t pass) {
    constexpr double rounding = 1e-6;
    std::size_t kept = 0;
    for (std::size_t index = 0; index < supplied.size();) {
        const double time = supplied[index].time;
        EventMatcher events(record.commands(), time - rounding, time + rounding, pass, 0.05);
        bool hasNewSetting = false;
        for (; index < supplied.size() && supplied[index].time == time; ++index) {
            Command& each = supplied[index];
            bool isRepeat = each.isEvent() && events.match(each);
            if (!each.isEvent() && !hasNewSetting) {
                for (auto [place, end] = rangeOf(record.commands(), time, time); place < end; ++place)
                    if (const Command& recorded = record.commands()[place]; recorded.setsSameAs(each))
                        isRepeat = recorded.time == time && recorded.isSupplied && recorded.value == each.value;
                hasNewSetting = !isRepeat;
            }
            if (!isRepeat && kept++ != index) supplied[kept - 1] = std::move(each);
        }
    }
    supplied.resize(kept);
}

} // namespace osgParticleLesson
