#pragma once

#include "model/Mesh.h"

#include <osgParticleLesson/Diagnostic.h>
#include <osgParticleLesson/EmitterConfig.h>

#include <osg/Texture2D>

namespace osgParticleLesson {

/// The corners of the mesh's triangles, three float texels each, as meshVertex.glsl reads them.
osg::ref_ptr<osg::Texture2D> makeMeshTexture(const Mesh& mesh);

/// The emitter's image file as a texture, or else its computed sprite. A file that is not an image adds a warning.
osg::ref_ptr<osg::Texture2D> makeSpriteTexture(const EmitterConfig& config, Diagnostics& diagnostics);

} // namespace osgParticleLesson
