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
    ModuleType type("Meshes", Stage::Render,
                    "Draws each particle as a copy of a mesh, scaled by the particle's size and covered with the "
                    "emitter's sprite or texture. All copies are drawn in one call.",
                    {mesh("mesh", "The mesh to draw. Its triangles, normals, first texture coordinates and colours are "
                                  "used; its state sets are not."),
                     choice("align", {"random", "velocity", "fixed"},
                            "Whether each copy of the mesh is turned at random, points its Z axis along its velocity, "
                            "or stands as it was modelled."),
                     number("spin", 0.0, {-1e6, 1e6, "degrees/s"},
                            "How fast each copy of the mesh turns round its axis, which 'align' chooses."),
                     fixed(number("shading", 0.6, fraction,
                                  "How much a face is darkened when it points away from the viewer's light."))},
                    recordMeshes);
    type.findWarning = warnOfMesh<>;
    type.recordBirth = type.recordAfterStep = [](Recorder& particle) {
        if (particle.chosen("align", "velocity")) rememberHeading(particle);
    };
    return fixing(Quantity::Primitive, type);
}

} // namespace osgParticleLesson::modules
