#pragma once

#include <osgParticleLesson/Effect.h>

namespace osgParticleLesson {

/// A diagnostic, and the place in an effect that a loader turns into a line number.
struct Problem {
    Diagnostic diagnostic;
    const Configurable* object = nullptr;
    std::string field; ///< A property's name, a listField(), or empty for the object itself.
};

/// The Problem::field of one entry of a list, such as "key 2" for the third key.
std::string listField(const std::string& keyword, std::size_t index);

/// What to look for. Finding warnings may read files, which ErrorsOnly avoids.
enum class Check { All, ErrorsOnly };

std::vector<Problem> findProblems(const Effect& effect, Check check = Check::All);

/// Validates an emitter outside any effect, so only its own parameters are declared.
std::vector<Problem> findProblems(const EmitterConfig& emitter, Check check = Check::All);

Diagnostics diagnosticsOf(const std::vector<Problem>& problems);

} // namespace osgParticleLesson
