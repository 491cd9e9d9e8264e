#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace osgParticleLesson {

/// The names of keys that are not one printable character.
std::vector<std::string> specialKeyNames();

/// The osgGA key symbol of a name in a KeyBinding, or 0.
int keySymbol(std::string_view name);

} // namespace osgParticleLesson
