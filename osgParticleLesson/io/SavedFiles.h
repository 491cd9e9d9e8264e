#pragma once

#include "model/EmitterFile.h"

#include <osgDB/OutputStream>

namespace osgParticleLesson {

/// Returns the value to save in place of a texture's or a model's name. By the stream's WriteImageHint, that is its
/// path relative to the new file, its content, or the name of a copy that this writes beside the new file. Throws
/// std::runtime_error if the content is needed and cannot be read.
Value savedFormOf(const EmitterConfig& emitter, const std::string& name, EmitterFile::Kind kind,
                  const osgDB::OutputStream& stream);

} // namespace osgParticleLesson
