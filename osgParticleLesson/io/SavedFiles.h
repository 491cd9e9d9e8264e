#pragma once

#include "model/EmitterFile.h"

#include <osgDB/OutputStream>

namespace osgParticleLesson {

/// What a file that is being written has in place of a texture's or a model's name, as the stream's WriteImageHint
/// asks: its name as seen from the new file, its content, or the name of a copy that this writes beside the new file.
/// It throws std::runtime_error if the content is wanted and cannot be had.
Value savedFormOf(const EmitterConfig& emitter, const std::string& name, EmitterFile::Kind kind,
                  const osgDB::OutputStream& stream);

} // namespace osgParticleLesson
