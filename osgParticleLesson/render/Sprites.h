#pragma once

#include "model/Mesh.h"
#include "model/SpriteKinds.h"

#include <osgParticleLesson/Diagnostic.h>

#include <osg/Texture>

namespace osgParticleLesson {

/// The corners of the mesh's triangles, three float texels each, as meshVertex.glsl reads them.
osg::ref_ptr<osg::Texture> makeMeshTexture(const Mesh& mesh);

/// The emitter's image file, or null. A file that is not an image adds a warning.
osg::ref_ptr<osg::Texture> loadTexture(const EmitterConfig& config, Diagnostics& diagnostics);

/// The cells of these sprites, in order, as the layers of an array. A single cell is a plain texture.
osg::ref_ptr<osg::Texture> computedTexture(const std::vector<const SpriteKind*>& kinds);

} // namespace osgParticleLesson
