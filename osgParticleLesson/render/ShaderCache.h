#pragma once

#include <osg/Program>

namespace osgParticleLesson {

/// Effects with the same shader share one program, so that it is compiled once per context.
osg::ref_ptr<osg::Program> sharedShader(const std::string& vertex, const std::string& fragment);

} // namespace osgParticleLesson
