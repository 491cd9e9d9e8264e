#pragma once

#include <osgParticleLesson/Diagnostic.h>
#include <osgParticleLesson/EmitterConfig.h>

#include <osg/Texture>

namespace osgParticleLesson {

/// Whether the emitter's texture is stored with premultiplied colours. It is, unless the blend factors would show the
/// colours of transparent texels.
bool premultipliesImage(const EmitterConfig& config);

/// The image that the field names, or null. A file that is not an image adds a warning. Effects that name equal images
/// share one texture, and so can share a draw call.
osg::ref_ptr<osg::Texture> loadTexture(const EmitterConfig& config, const std::string& field, Diagnostics& diagnostics);

} // namespace osgParticleLesson
