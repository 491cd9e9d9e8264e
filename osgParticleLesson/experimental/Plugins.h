#pragma once

#include <osgParticleLesson/Export.h>

#include <osg/Geometry>

#include <string>
#include <string_view>

/// What the library shares with the readers of other formats.
namespace osgParticleLesson::experimental {

/// The osgDB plugin data under which loadFile() passes a `Diagnostics*`, to which any plugin may add while it reads.
inline constexpr const char* diagnosticsKey = "osgParticleLesson.diagnostics";

/// `text` in single quotes, cut short and with control characters replaced, for a message.
OSGPARTICLELESSON_EXPORT std::string cite(std::string_view text);

/// A geometry for a mesh property, from three corners for each triangle.
inline osg::ref_ptr<osg::Geometry> trianglesOf(const std::vector<osg::Vec3>& corners) {
    osg::ref_ptr geometry = new osg::Geometry;
    geometry->setVertexArray(new osg::Vec3Array(corners.begin(), corners.end()));
    geometry->addPrimitiveSet(new osg::DrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(corners.size())));
    return geometry;
}

} // namespace osgParticleLesson::experimental
