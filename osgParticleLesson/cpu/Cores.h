#pragma once

/// osgViewer pins the thread that calls frame() to one core. oneTBB would then see a one-core machine, and its
/// workers would inherit that core.
namespace osgParticleLesson::cores {

/// The cores that the process had when the library was loaded, or all that it may use if that was only one.
int count();

/// Lets the calling thread run on all of those.
void useAll();

} // namespace osgParticleLesson::cores
