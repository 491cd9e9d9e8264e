#pragma once

#include <osgParticleLesson/Effect.h>

#include <atomic>

namespace osgParticleLesson {

/// Tells whether an effect, or any of its emitters and modules, has changed since the watch was made. Asking reads one
/// flag, which edits of other effects never touch.
class EditWatch {
public:
    explicit EditWatch(const Effect& effect);
    EditWatch(const EditWatch&) = delete;
    EditWatch& operator=(const EditWatch&) = delete;
    ~EditWatch();

    bool hasSeenEdit() const { return _hasSeenEdit.load(std::memory_order_relaxed); }

    /// Tells every watch that covers the object. Any thread may call it.
    static void notify(const Configurable& edited);

private:
    std::atomic<bool> _hasSeenEdit{false};
    std::vector<const Configurable*> _watched;
};

} // namespace osgParticleLesson
