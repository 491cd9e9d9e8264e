#pragma once

#include "io/Body.h"

#include <osgParticleLesson/Configurable.h>

/// A host can give any field any value. One that the usual notation cannot hold, such as text for a number, is saved
/// member by member in a `raw` block.
namespace osgParticleLesson {

/// Whether the usual notation reads back as this value. `info` is null for an unknown field.
bool hasNotation(const Value& value, const PropertyInfo* info);

/// The lines between the braces of the block.
std::string writeRawValue(const Value& value);

/// Reports a malformed block to `body`.
Value readRawValue(BodyReader& body, const Statement& block);

} // namespace osgParticleLesson
