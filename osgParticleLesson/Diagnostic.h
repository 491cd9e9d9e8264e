#pragma once

#include <osgParticleLesson/Export.h>

#include <string>
#include <vector>

/// The library's public names.
namespace osgParticleLesson {

/// One thing wrong with a file or an effect. The library returns these. It prints them, through
/// osg::notify, only for a host that reads a file with osgDB alone.
struct OSGPARTICLELESSON_EXPORT Diagnostic {
    /// How bad it is.
    enum class Severity {
        Warning, ///< The effect runs, though something is ignored or changed.
        Error    ///< The file does not load, or the effect does not run.
    };

    Severity severity = Severity::Error; ///< How bad it is.
    std::string message;                 ///< The cause, and what is allowed.
    std::string file;                    ///< Empty when the data did not come from a file.
    int line = 0;                        ///< Counted from 1; 0 when unknown.

    /// `file:line: error: message`, without the parts that are unknown.
    std::string toString() const;
};

/// All that was found, in the order in which it was found.
using Diagnostics = std::vector<Diagnostic>;

/// False if there are only warnings.
OSGPARTICLELESSON_EXPORT bool hasErrors(const Diagnostics& diagnostics);

/// One line per diagnostic, with no final newline.
OSGPARTICLELESSON_EXPORT std::string toString(const Diagnostics& diagnostics);

} // namespace osgParticleLesson
