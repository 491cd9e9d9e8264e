#pragma once

#include <osgParticleLesson/Export.h>

#include <string>
#include <vector>

namespace osgParticleLesson {

/// One thing wrong with a file or an effect. The library returns these. It prints them, through
/// osg::notify, only for a host that reads a file with osgDB alone.
struct OSGPARTICLELESSON_EXPORT Diagnostic {
    enum class Severity { Warning, Error };

    Severity severity = Severity::Error;
    std::string message; ///< The cause, and what is allowed.
    std::string file;    ///< Empty when the data did not come from a file.
    int line = 0;        ///< Counted from 1; 0 when unknown.

    /// `file:line: error: message`, without the parts that are unknown.
    std::string toString() const;
};

using Diagnostics = std::vector<Diagnostic>;

/// False if there are only warnings.
OSGPARTICLELESSON_EXPORT bool hasErrors(const Diagnostics& diagnostics);

/// One line per diagnostic, with no final newline.
OSGPARTICLELESSON_EXPORT std::string toString(const Diagnostics& diagnostics);

} // namespace osgParticleLesson
