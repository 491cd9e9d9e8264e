#include "modules/Heading.h"
#include "modules/Shapes.h"

namespace osgParticleLesson::modules {
namespace {

Float& storedSide(Recorder& particle, int axis) { return particle.drawingAttribute("side" + std::to_string(axis)); }

Vec3 sideOf(Recorder& particle) { return {storedSide(particle, 0), storedSide(particle, 1), storedSide(particle, 2)}; }

/// Carries the mesh's X axis along its path by parallel transport. Any rule that went by the heading alone would make
/// it flip at some heading.
void carrySide(Recorder& particle) {
    const Vec3 pole = normalize(headingOf(particle));
    const Axes upright =
        particle.emitter.world ? particle.uprightAxes() : Axes{{1.0, 0.0, 0.0}, {0.0, 1.0, 0.0}, {0.0, 0.0, 1.0}};
    const Vec3 first = cross(select(abs(dot(pole, upright.y)) < 0.99, upright.y, upright.z), pole);
    const Vec3 carried = sideOf(particle) - pole * dot(sideOf(particle), pole);
    const Vec3 side = normalize(select(dot(carried, carried) > 0.01, carried, first));
    for (const auto& [axis, part] : {std::pair(0, side.x), {1, side.y}, {2, side.z}}) storedSide(particle, axis) = part;
}

void recordMeshes(Recorder& particle) {
    Look& look = particle.emitter.look;
    const bool followsVelocity = particle.chosen("align", "velocity");
    look.setShape(Look::Primitive::Mesh, 0.0);
    particle.drawing.facing = static_cast<int>(followsVelocity ? Look::Facing::Velocity : Look::Facing::Screen);
    look.mesh = particle.mesh("mesh");
    look.shading = particle.value("shading").toNumber();
    for (const Mesh::Triangle& triangle : look.mesh->triangles)
        for (const std::uint32_t corner : triangle)
            look.radius = std::max<double>(look.radius, look.mesh->positions[corner].length());
    particle.drawing.turn = particle.drawing.turn + particle.number("spin") * (1.0 / degreesPerTurn) * particle.age;
    particle.drawing.axis = followsVelocity ? headingOf(particle) : Vec3{0.0, 0.0, 1.0};
    if (followsVelocity && !particle.isForBounds)
        particle.drawing.up = particle.isAtEye ? particle.uprightAxes()(sideOf(particle)) : sideOf(particle);
    if (!particle.chosen("align", "random")) return;
    particle.drawing.axis = particle.randomDirection();
    particle.drawing.turn = particle.drawing.turn + particle.random();
}

} // namespace

ModuleType describeMeshes() {
    ModuleType type(
        "Meshes", Stage::Render,
        "Draws each particle as a mesh, scaled by its size and covered with the sprite or texture.",
        {mesh("mesh", "Its triangles, normals, first texture coordinates and colours count, but not its state sets."),
         choice("align", {"random", "velocity", "fixed"},
                "Whether it is turned at random, points Z along its velocity, or stands as modelled."),
         number("spin", 0.0, {-1e6, 1e6, "degrees/s"}, "How fast it turns round the axis that 'align' chooses."),
         fixed(number("shading", 0.6, fraction,
                      "How much faces darken as they turn from the viewer, unless 'lighting' shades them."))},
        recordMeshes);
    type.findWarning = warnOfMesh<>;
    type.recordBirth = type.recordAfterStep = [](Recorder& particle) {
        if (!particle.chosen("align", "velocity")) return;
        rememberHeading(particle);
        carrySide(particle);
    };
    return fixing(Quantity::Primitive, type);
}

} // namespace osgParticleLesson::modules
