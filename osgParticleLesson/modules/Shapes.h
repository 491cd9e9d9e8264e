#pragma once

#include "modules/Describe.h"

/// Helpers for modules that work from a centre, round an axis or on a mesh.
namespace osgParticleLesson::modules {

inline PropertyInfo axisProperty() {
    return vector("axis", {0, 0, 1}, {}, "The axis, of any length, in the emitter's coordinates.");
}

/// A point at a random angle round axisProperty(), measured from centerProperty().
inline Vec3 pointRound(Recorder& particle, Float radius, Float height) {
    const Float turn = particle.random();
    return particle.vector("center") +
           axesAround(particle.vector("axis"))({radius * cosTurns(turn), radius * sinTurns(turn), height});
}

inline PropertyInfo tiltProperty() { return number("tilt", 90.0, {-1e6, 1e6, "degrees"}, "The angle from the axis."); }

inline PropertyInfo turnProperty() {
    return number("turn", 0.0, {-1e6, 1e6, "degrees"}, "The angle round the axis; round +Z, from +X towards +Y.");
}

/// The unit vector that tiltProperty(), turnProperty() and axisProperty() give, turned by `more` full turns.
inline Vec3 polarDirection(Recorder& particle, Float more) {
    const Float tilt = particle.number("tilt") * (1.0 / degreesPerTurn);
    const Float turn = particle.number("turn") * (1.0 / degreesPerTurn) + more;
    return axesAround(particle.vector("axis"))(
        {sinTurns(tilt) * cosTurns(turn), sinTurns(tilt) * sinTurns(turn), cosTurns(tilt)});
}

/// The particle's position from centerProperty(), along the emitter's axes.
inline Vec3 fromCenter(Recorder& particle) { return particle.positionInEmitter() - particle.vector("center"); }

/// A warning of the flaws in the module's `mesh`. It is empty if there are none.
template <Mesh::Need need = Mesh::Need::Triangles>
std::string warnOfMesh(const Module& module, const EmitterConfig& emitter) {
    std::string flaws;
    meshOf(module.get("mesh"), emitter, &flaws, need);
    return flaws.empty() ? flaws : "mesh: " + flaws;
}

} // namespace osgParticleLesson::modules
