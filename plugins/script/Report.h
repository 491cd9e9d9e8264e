#pragma once

#include <osgParticleLesson/Diagnostic.h>

#include <memory>
#include <set>
#include <stdexcept>

namespace osgParticleLesson::importers {

struct Place {
    std::shared_ptr<const std::string> file;
    int line = 0;
};

/// Ends the reading of one system, or of a whole file. It never leaves the importer.
struct Refusal : std::runtime_error {
    Refusal(Place where, const std::string& why) : std::runtime_error(why), place(std::move(where)) {}

    Place place;
};

/// Collects diagnostics, each once.
class Report {
public:
    void warn(const Place& place, const std::string& message) { add(Diagnostic::Severity::Warning, place, message); }
    void fail(const Refusal& refusal) { add(Diagnostic::Severity::Error, refusal.place, refusal.what()); }

    const Diagnostics& diagnostics() const { return _diagnostics; }

private:
    void add(Diagnostic::Severity severity, const Place& place, const std::string& message) {
        const Diagnostic diagnostic{severity, message, place.file ? *place.file : "", place.line};
        if (_known.insert(diagnostic.toString()).second) _diagnostics.push_back(diagnostic);
    }

    Diagnostics _diagnostics;
    std::set<std::string> _known;
};

} // namespace osgParticleLesson::importers
