#include "cpu/EventLog.h"

#include <algorithm>

#include <tuple>

namespace osgParticleLesson {

void EventLog::gather(const Interpreter& interpreter, const float* columns, std::size_t stride, std::uint32_t count) {

    std::array<std::uint16_t, largestPage + 1> firing; // NOLINT(cppcoreguidelines-pro-type-member-init): filled next
    for (std::size_t number = 0; number < _reported->size(); ++number) {
        const int first = outcome::Count + static_cast<int>(number) * event::Count;
        const std::uint32_t found = lanes::findSet(interpreter.extra(first + event::Fires), count, firing.data());
        if (found == 0) continue;
        const bool emits = _wiring->triggers[(*_reported)[number]].reaction == Reaction::Emit;
        const std::lock_guard lock(*_mutex);
        for (std::uint32_t index = 0; index < found; ++index) {
            const auto stored = [&](int column) { return columns[stride * column + firing[index]]; };
            Event& noted = _events.emplace_back();
            noted.particle = joinId(stored(attribute::IdHigh), stored(attribute::IdLow));
            noted.trigger = (*_reported)[number];
            if (_world)
                noted.anchor.set(stored(attribute::Anchor), stored(attribute::Anchor + 1),
                                 stored(attribute::Anchor + 2));
            if (emits && _firstSpawnColumn) {
                SpawnFrame& spawn = _spawns.emplace_front();
                for (int word = 0; word < spawned::Count; ++word)
                    spawn.words.at(word) = stored(*_firstSpawnColumn + word);
                noted.spawn = &spawn;
            }
            for (int slot = event::Births; emits && slot < event::Count; ++slot)
                noted.slots[slot] = interpreter.extra(first + slot)[firing[index]];
        }
    }
}

const std::vector<Event>& EventLog::sorted() {
    std::sort(_events.begin(), _events.end(), [](const Event& left, const Event& right) {
        return std::tie(left.particle, left.trigger, left.slots[event::Moment]) <
               std::tie(right.particle, right.trigger, right.slots[event::Moment]);
    });
    return _events;
}

} // namespace osgParticleLesson
