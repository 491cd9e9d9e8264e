#pragma once

#include <osgParticleLesson/Effect.h>

namespace osgParticleLesson {

/// A diagnostic, and the place in an effect that a loader turns into a line number.
struct Problem {
    Diagnostic diagnostic;
    const Configurable* object = nullptr;
    std::string field; ///< A property's name, a listField(), or empty for the object itself.
};

/// Names one entry of a list, such as the third `key`.
std::string listField(const std::string& keyword, std::size_t index);

/// What to look for. Finding warnings may read files, which ErrorsOnly avoids.
enum class Check { All, ErrorsOnly };

std::vector<Problem> findProblems(const Effect& effect, Check check = Check::All);

/// For a config on its own, which has no parameters but those that it brings.
std::vector<Problem> findProblems(const EmitterConfig& emitter, Check check = Check::All);

Diagnostics diagnosticsOf(const std::vector<Problem>& problems);

} // namespace osgParticleLesson
