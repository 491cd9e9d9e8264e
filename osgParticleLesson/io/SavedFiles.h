#pragma once

#include "model/EmitterFile.h"

#include <osgDB/OutputStream>

namespace osgParticleLesson {

/// Whether the stream's WriteImageHint asks for a file that needs no others.
bool embedsFiles(const osgDB::OutputStream& stream);

/// Returns the value to save in place of a texture's or a model's name. By the stream's WriteImageHint, that is its
/// path relative to the new file, its content, or the name of a copy that this writes beside the new file. If that
/// cannot be done, it reports an error with reportFileDiagnostics(), and returns the name.
Value savedFormOf(const EmitterConfig& emitter, const std::string& name, EmitterFile::Kind kind,
                  const osgDB::OutputStream& stream);

} // namespace osgParticleLesson
