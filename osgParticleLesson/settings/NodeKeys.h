#pragma once

namespace osgParticleLesson {

/// The user objects that Surroundings.h sets on a node. They are saved with scenes, so they never change.
inline constexpr const char* windKey = "osgParticleLesson.wind";
inline constexpr const char* qualityKey = "osgParticleLesson.quality";
inline constexpr const char* budgetKey = "osgParticleLesson.budget";
inline constexpr const char* sceneryKey = "osgParticleLesson.scenery";

/// The user value that marks the target of a NodeLink.
inline constexpr const char* idKey = "osgParticleLesson.id";

/// The user object that setGlobe() sets: the radii at the equator and the poles, or zeros for flat ground.
inline constexpr const char* globeKey = "osgParticleLesson.globe";

} // namespace osgParticleLesson
