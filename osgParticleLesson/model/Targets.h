#pragma once

#include <osgParticleLesson/Effect.h>

#include <optional>

namespace osgParticleLesson {

/// What a trigger module does, in the order of its `do` choices.
enum class Reaction { Stop, End, Kill, Emit, Enable, Disable, Freeze, Apply };

const std::vector<std::string>& reactionNames();
Reaction reactionOf(const Module& trigger);

inline bool takesTarget(Reaction reaction) {
    return reaction == Reaction::Emit || reaction == Reaction::Enable || reaction == Reaction::Disable ||
           reaction == Reaction::Apply;
}

/// An emitter, or one of its modules, by their indices.
struct Target {
    std::size_t emitter = 0;
    std::optional<std::size_t> module;
};

/// The emitters and modules named in a trigger's `field`, which is `target` or `of`. `emitter` owns the trigger.
std::vector<Target> findNamed(const Effect& effect, std::size_t emitter, const Module& trigger,
                              const std::string& field);

/// The emitters that have a trigger that emits into that one.
std::vector<const EmitterConfig*> findParents(const Effect& effect, std::size_t child);

/// An error message if the field names something unknown, or else empty text.
std::string checkNames(const Effect& effect, std::size_t emitter, const Module& trigger, const std::string& field);

} // namespace osgParticleLesson
