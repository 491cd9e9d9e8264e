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

/// The cells of every computed sprite, as the layers of one array. Only those that are in use are painted and uploaded.
osg::Texture& computedSprites();
int firstLayerOf(const SpriteKind& kind);

/// Call before a sprite is drawn, in any thread.
void paintOnce(const SpriteKind& kind);

/// Gives the current context the sprites that have been painted since it last applied the array.
void uploadNewSprites(osg::State& state);

} // namespace osgParticleLesson
