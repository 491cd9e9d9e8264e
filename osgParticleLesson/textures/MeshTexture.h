#pragma once

#include "model/Mesh.h"

#include <osg/Texture>

namespace osgParticleLesson {

/// The corners of the mesh's triangles, three float texels each, as meshVertex.glsl reads them.
osg::ref_ptr<osg::Texture> makeMeshTexture(const Mesh& mesh);

} // namespace osgParticleLesson
