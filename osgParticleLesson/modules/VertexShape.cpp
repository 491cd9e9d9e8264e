#include "model/Mesh.h"
#include "modules/Shapes.h"

namespace osgParticleLesson::modules {

namespace {

void recordVertexShape(Recorder& particle) {
    const std::shared_ptr<const Mesh> mesh = particle.mesh("mesh", Mesh::Need::Vertices);
    const float* const first = mesh->positions.front().ptr();
    const std::uint32_t table = Builder::current().addTable({first, first + 3 * mesh->positions.size()});
    const auto count = static_cast<double>(mesh->positions.size());
    const Float vertex = particle.chosen("pick", "random")
                             ? floor(particle.random() * count)
                             : max(particle.serial() - floor((particle.serial() + 0.5) / count) * count, 0.0);
    const Uint entry = toUint(vertex * 2.0) + toUint(vertex);
    particle.setPosition(particle.vector("center") +
                         Vec3{fetch(table, entry), fetch(table, entry + 1U), fetch(table, entry + 2U)});
}

} // namespace

ModuleType describeVertexShape() {
    ModuleType type("VertexShape", Stage::Init, "Places births at the vertices of a mesh, which needs no triangles.",
                    {mesh("mesh", "The vertices of the births."), centerProperty(),
                     choice("pick", {"random", "cycle"}, "Whether births take vertices at random, or in turn.")},
                    recordVertexShape);
    type.findWarning = warnOfMesh<Mesh::Need::Vertices>;
    return setting(Quantity::Position, type);
}

} // namespace osgParticleLesson::modules
