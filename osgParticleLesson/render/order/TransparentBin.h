#pragma once

#include <osgUtil/CullVisitor>

namespace osgParticleLesson {

/// Call as a cull reaches a translucent particle drawable that has this state set. It gives the drawable's render bin a
/// sort callback for this frame, unless the bin has one of the host's or is not sorted from back to front.
///
/// OSG sorts whole drawables by their centres, and draws each by itself. The callback puts the bin's particle drawables
/// into one ParticlePass instead. It cuts that, and any large unsorted array, at the host's objects that they overlap,
/// so that a trail which runs through a cloud is dimmed only behind it.
void takeOverTransparentBin(osgUtil::CullVisitor& visitor, const osg::StateSet& stateSet);

} // namespace osgParticleLesson
