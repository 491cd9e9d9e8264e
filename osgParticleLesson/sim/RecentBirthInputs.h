#pragma once

#include "kernel/Analysis.h"

namespace osgParticleLesson {

/// Bounds the inputs that the living particles were born with. It keeps two generations of BirthInputs, each a window
/// long, so an input is forgotten between one and two windows after it last held.
class RecentBirthInputs : public slabs::Allocated {
public:
    /// Starts with the inputs that have held up to that step.
    RecentBirthInputs(const BirthInputs& inputs, std::int64_t step)
        : _present(inputs), _newer(inputs), _all(inputs), _newerSince(step), _lastChange(step) {}

    /// Notes the inputs that hold after that step. Returns true if all() has changed.
    bool change(const BirthInputs& inputs, std::int64_t step) {
        if (inputs.parameters != _present.parameters) _lastChange = step;
        _present = inputs;
        _newer.expandBy(inputs);
        return _all.expandBy(inputs);
    }

    /// Forgets the inputs that no particle can have any more. Returns true if all() has changed.
    bool forget(std::int64_t step, std::int64_t window) {
        if (step - _newerSince < window) return false;
        const bool hasChanged = !(_all == _newer);
        _all = _newer;
        _newer = _present;
        _newerSince = step;
        return hasChanged;
    }

    const BirthInputs& all() const { return _all; }

    /// The last step after which a parameter changed, or the first.
    std::int64_t lastChange() const { return _lastChange; }

private:
    BirthInputs _present;
    BirthInputs _newer; ///< Those since `_newerSince`.
    BirthInputs _all;
    std::int64_t _newerSince;
    std::int64_t _lastChange;
};

} // namespace osgParticleLesson
