#pragma once

#include <osg/Geometry>

namespace particleTools {

/// Draws a quad, or a mesh of triangles, with GLSL 330, in either profile. Both stages get the matrices `toView` and
/// `projection`, and the vertex stage gets `vertex`.
void setPlainShader(osg::Geometry& drawable, const std::string& vertex, const std::string& fragment);

} // namespace particleTools
