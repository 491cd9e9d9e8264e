#pragma once

#include <string>
#include <vector>

namespace osgParticleLesson {

/// The actions that a host has triggered, as indices into CompiledEffect::actions. It remembers those of the last
/// second, so that the replay which follows an edit or a change of back end can run them again.
class ActionQueue {
public:
    void add(std::size_t action) { _waiting.push_back(action); }

    /// Adds a recorded action, to be run in the step that holds `time`.
    void addAt(std::size_t action, double time) { _inherited.push_back({action, time}); }

    /// Takes over the waiting and recent actions of another effect's queue, as far as `names` has them too.
    void inherit(const ActionQueue& old, const std::vector<std::string>& oldNames,
                 const std::vector<std::string>& names, double now);

    /// The actions of a step from `start` to `end`, which last until the next call. New ones wait unless the step
    /// `isLive`, and so in the present.
    const std::vector<std::size_t>& take(double start, double end, bool isLive) {
        _taken.clear();
        if (hasAny()) takeAny(start, end, isLive);
        return _taken;
    }

    bool hasAny() const { return !_waiting.empty() || !_inherited.empty(); }

    /// Call forgetPast() when the particles start again, and endReplay() when a replay ends.
    void forgetPast() { _past.clear(); }
    void endReplay() { _inherited.clear(); }

    /// Drops the actions that add() has queued. forgetWaiting() drops the recorded ones too.
    void forgetNew() { _waiting.clear(); }
    void forgetWaiting() {
        _waiting.clear();
        _inherited.clear();
    }

private:
    struct Timed {
        std::size_t action;
        double time; ///< The middle of its step.
    };

    void takeAny(double start, double end, bool isLive);

    std::vector<std::size_t> _waiting;
    std::vector<Timed> _inherited;
    std::vector<std::size_t> _taken;
    std::vector<Timed> _past;
};

} // namespace osgParticleLesson
