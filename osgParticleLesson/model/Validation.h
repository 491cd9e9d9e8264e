#pragma once

#include <osgParticleLesson/Effect.h>

namespace osgParticleLesson {

inline constexpr std::size_t mostEmitters = 256;

/// A diagnostic, and the place in an effect that a loader turns into a line number.
struct Problem {
    Diagnostic diagnostic;
    const Configurable* object = nullptr;
    std::string field;     ///< A property's name, a listField(), or empty for the object itself.
    std::string culprit{}; ///< The word of that field's formula that is at fault, if one is.
};

/// The Problem::field of one entry of a list, such as "key 2" for the third key.
std::string listField(const std::string& keyword, std::size_t index);

/// What to look for. Finding warnings may read files, which ErrorsOnly avoids.
enum class Check { All, ErrorsOnly };

std::vector<Problem> findProblems(const Effect& effect, Check check = Check::All);

/// The same, for an effect whose links are not looked at.
std::vector<Problem> findOwnProblems(const Effect& effect, Check check);

/// Validates an emitter outside any effect, so only its own parameters are declared.
std::vector<Problem> findProblems(const EmitterConfig& emitter, Check check = Check::All);

Diagnostics diagnosticsOf(const std::vector<Problem>& problems);

} // namespace osgParticleLesson
