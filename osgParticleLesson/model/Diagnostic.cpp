#include <osgParticleLesson/Diagnostic.h>

#include <osgParticleLesson/internal/Plugins.h>

#include <osg/Notify>

#include <algorithm>
#include <utility>

namespace osgParticleLesson {
namespace {

thread_local Diagnostics* collected = nullptr;

} // namespace

internal::DiagnosticCollector::DiagnosticCollector(Diagnostics& list) : _outer(std::exchange(collected, &list)) {}

internal::DiagnosticCollector::~DiagnosticCollector() { collected = _outer; }

void internal::reportFileDiagnostics(const Diagnostics& found, bool succeeded) {
    if (collected) collected->insert(collected->end(), found.begin(), found.end());
    else if (succeeded && !found.empty())
        osg::notify(osg::WARN) << "osgParticleLesson: " << toString(found) << '\n' << std::flush;
}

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
