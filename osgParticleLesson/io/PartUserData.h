#pragma once

#include "io/Body.h"

#include <osgParticleLesson/Effect.h>

/// Emitters and modules within a body are not osgDB objects, so their user data follow them, as `userData "PART" {}`.
/// PART is the index of an emitter, or of a module, or both with a space between.
namespace osgParticleLesson {

inline constexpr std::string_view userDataKeyword = "userData";

/// `whole` is an Effect or an EmitterConfig.
std::vector<NestedObject> listUserData(const Configurable& whole);

/// Call it once `whole` has all its parts.
void readUserData(BodyReader& body, Configurable& whole);

} // namespace osgParticleLesson
