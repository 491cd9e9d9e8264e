#pragma once

#include <optional>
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

/// Reads a vector or a colour parameter of a Simulation. It has no value unless there is every component.
template <typename Vector, typename Source>
std::optional<Vector> getComponents(const Source& source, const std::string& name, std::string_view letters) {
    Vector value;
    for (std::size_t index = 0; index < letters.size(); ++index) {
        const std::optional<double> component = source.getParameter(name + '.' + letters[index]);
        if (!component) return std::nullopt;
        value[index] = static_cast<typename Vector::value_type>(*component);
    }
    return value;
}

} // namespace osgParticleLesson
