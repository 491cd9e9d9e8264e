#pragma once

#include <osgParticleLesson/Diagnostic.h>

#include <osgDB/Options>

/// @file
/// Loading and saving. These functions may be called in any thread, as osgDB's own may.

namespace osgParticleLesson {

/// What reading a file gave.
struct LoadResult {
    osg::ref_ptr<osg::Object>
        object;              ///< An Effect, an EmitterConfig, a WindField or a scene. Null if nothing could be read.
    Diagnostics diagnostics; ///< Why nothing could be read, or else what is wrong with what was.
};

/// Reads a file through osgDB, looking along its paths. Unlike osgDB alone, it checks the structure of .osgt text
/// first, gives line numbers, and reports warnings.
OSGPARTICLELESSON_EXPORT LoadResult loadFile(const std::string& path, const osgDB::Options* options = nullptr);

/// Reads a WindField from a file of GRIB 1, GRIB 2 or CF NetCDF, whatever its name, or from one that saveFile() wrote.
/// The result's object is a WindField, or null. See docs/wind.md.
OSGPARTICLELESSON_EXPORT LoadResult loadWindField(const std::string& path, const osgDB::Options* options = nullptr);

/// Writes .osgt, .osgb or .osgx through osgDB, to a temporary file that then replaces `path`. After an error the
/// old file is as it was. A read-only file is refused. An effect with errors is saved as it is, with warnings. If the
/// options' plugin string data `commentsFrom` names an .osgt file, such as the one that was loaded, new text keeps its
/// comments.
OSGPARTICLELESSON_EXPORT Diagnostics saveFile(const osg::Object& object, const std::string& path,
                                              const osgDB::Options* options = nullptr);

} // namespace osgParticleLesson
