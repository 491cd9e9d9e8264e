#pragma once

#include "kernel/CompiledEffect.h"
#include "model/EditWatch.h"

namespace osgParticleLesson {

/// Ties one Effect, as it was at one moment, to its compiled form, which all effects of equal content share.
class Compilation {
public:
    /// The compilation of the effect as it is now. For null, or an effect with errors, the compiled form has no
    /// emitters.
    static std::shared_ptr<const Compilation> of(const Effect* effect);

    explicit Compilation(const Effect& effect);

    /// Whether the effect has been edited since it was compiled.
    bool isOutOfDate() const { return _watch.hasSeenEdit(); }

    const std::shared_ptr<const CompiledEffect>& compiled() const { return _compiled; }

private:
    EditWatch _watch;
    std::shared_ptr<const CompiledEffect> _compiled;
};

} // namespace osgParticleLesson
