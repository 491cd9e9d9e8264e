#include <osgParticleLesson/Diagnostic.h>

#include <algorithm>

namespace osgParticleLesson {

std::string Diagnostic::toString() const {
    std::string place = file;
    if (line > 0) place += (file.empty() ? "line " : ":") + std::to_string(line);
    if (!place.empty()) place += ": ";
    return place + (severity == Severity::Error ? "error: " : "warning: ") + message;
}

bool hasErrors(const Diagnostics& diagnostics) {
    return std::any_of(diagnostics.begin(), diagnostics.end(),
                       [](const Diagnostic& each) { return each.severity == Diagnostic::Severity::Error; });
}

std::string toString(const Diagnostics& diagnostics) {
    std::string text;
    for (const Diagnostic& each : diagnostics) text += (text.empty() ? "" : "\n") + each.toString();
    return text;
}

} // namespace osgParticleLesson
