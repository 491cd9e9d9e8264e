#include "modules/Heading.h"
#include "modules/Shapes.h"

namespace osgParticleLesson::modules {
namespace {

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
    if (!particle.chosen("align", "random")) return;
    particle.drawing.axis = particle.randomDirection();
    particle.drawing.turn = particle.drawing.turn + particle.random();
}

} // namespace

ModuleType describeMeshes() {
    ModuleType type(
        "Meshes", Stage::Render,
        "Draws each particle as a copy of a mesh, scaled by its size and covered with the emitter's sprite or texture. "
        "It is still one draw call.",
        {mesh("mesh", "Its triangles, normals, first texture coordinates and colours are used; its state is not."),
         choice("align", {"random", "velocity", "fixed"},
                "Whether each copy is turned at random, has its Z along its velocity, or stands as it was made."),
         number("spin", 0.0, {-1e6, 1e6, "degrees/s"}, "How fast it turns round that axis."),
         fixed(number("shading", 0.6, fraction,
                      "How much darker the faces are that look away from the viewer's light."))},
        recordMeshes);
    type.doubt = doubtMesh<>;
    type.recordBirth = type.recordAfterStep = [](Recorder& particle) {
        if (particle.chosen("align", "velocity")) rememberHeading(particle);
    };
    return fixing(Quantity::Primitive, type);
}

} // namespace osgParticleLesson::modules
