#pragma once

#include <osgUtil/CullVisitor>

namespace osgParticleLesson {

/// OSG sorts transparent objects by their centres, which puts a long trail wholly before or behind a cloud that it
/// runs through. This has the visitor's transparent bin cut particle drawables in depth at the host's objects that
/// they overlap, for this frame. A bin that has a sort callback of the host's is left alone.
void interleaveWithHost(osgUtil::CullVisitor& visitor);

} // namespace osgParticleLesson
