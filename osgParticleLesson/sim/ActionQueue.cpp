#include "sim/ActionQueue.h"

#include <algorithm>

namespace osgParticleLesson {
namespace {

constexpr double secondsRemembered = 1.0;

} // namespace

void ActionQueue::inherit(const ActionQueue& old, const std::vector<std::string>& oldNames,
                          const std::vector<std::string>& names, double now) {
    const auto translated = [&](std::size_t action) {
        return static_cast<std::size_t>(std::find(names.begin(), names.end(), oldNames[action]) - names.begin());
    };
    for (const std::size_t action : old._waiting)
        if (translated(action) < names.size()) _waiting.push_back(translated(action));
    for (const std::vector<Timed>* list : {&old._past, &old._inherited})
        for (const Timed& each : *list)
            if (each.time >= now - secondsRemembered && translated(each.action) < names.size())
                _inherited.push_back({translated(each.action), each.time});
}

void ActionQueue::takeAny(double start, double end, bool isLive) {
    const auto isBefore = [](double moment) { return [moment](const Timed& each) { return each.time <= moment; }; };
    for (const Timed& each : _inherited)
        if (each.time > start && each.time <= end) _taken.push_back(each.action);
    _inherited.erase(std::remove_if(_inherited.begin(), _inherited.end(), isBefore(end)), _inherited.end());
    if (isLive) {
        _taken.insert(_taken.end(), _waiting.begin(), _waiting.end());
        _waiting.clear();
    }
    _past.erase(std::remove_if(_past.begin(), _past.end(), isBefore(end - secondsRemembered)), _past.end());
    for (const std::size_t action : _taken) _past.push_back({action, (start + end) / 2.0});
}

} // namespace osgParticleLesson
