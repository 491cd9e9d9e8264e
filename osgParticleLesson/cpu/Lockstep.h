#pragma once

#include "cpu/CpuBackend.h"
#include "cpu/KernelPass.h"
#include "sim/Timeline.h"

namespace osgParticleLesson {

/// Steps instances of one compiled effect together: one pass moves an emitter's particles in all of them, and one more
/// takes all its births. An instance's results do not depend on the others.
class Lockstep {
public:
    struct Stepped {
        CpuBackend* backend;
        Timeline* timeline;
        Step step;
    };

    struct Filled {
        CpuBackend* backend;
        const Timeline* timeline;
        Frame* frame;
    };

    /// Backend::takeStep() and Backend::fill() for each of at least one instance. Their steps' numbers may differ, and
    /// their order may be changed.
    static void takeSteps(Span<Stepped> instances);
    static void fill(Span<const Filled> instances);

private:
    Lockstep(Span<const Stepped> instances, const EffectCode& code, std::size_t emitter);

    static void takeStepsInOneWind(Span<const Stepped> instances);
    static bool hasEmitter(const Stepped& instance, std::size_t emitter);
    void prepare();
    void move();
    void addBirths(bool leaps);
    void addChildren();
    void runBirths(const UpdateCode& code);
    void finish();

    Span<const Stepped> _instances;
    std::size_t _emitter;
    const CompiledEffect& _compiled;
    const EmitterCode& _code;
    std::vector<KernelPass::Target>& _targets;
    std::vector<Births>& _births;
};

} // namespace osgParticleLesson
