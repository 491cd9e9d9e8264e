#pragma once

#include <osg/Program>

namespace osgParticleLesson {

/// Effects with the same shader share one program, so that it is compiled once per context.
osg::ref_ptr<osg::Program> sharedShader(const std::string& vertex, const std::string& fragment);

/// Makes every shared program forget a context that is closing. OSG does that only for those in the context's
/// scene, and gives its id to the next context.
void releaseSharedShaders(unsigned int contextID);

} // namespace osgParticleLesson
