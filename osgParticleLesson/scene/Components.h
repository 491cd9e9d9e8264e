#pragma once

#include <string>
#include <string_view>

namespace osgParticleLesson {

/// Sets each component of a vector or a colour parameter on a Simulation or a ParticleNode, or else none.
template <typename Target, typename Vector>
bool setComponents(Target& target, const std::string& name, std::string_view letters, const Vector& value) {
    for (const char letter : letters)
        if (value.isNaN() || !target.getParameter(name + '.' + letter)) return false;
    for (std::size_t index = 0; index < letters.size(); ++index)
        target.setParameter(name + '.' + letters[index], value[index]);
    return true;
}

} // namespace osgParticleLesson
