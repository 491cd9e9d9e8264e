#include "modules/Shapes.h"

#include <numeric>

namespace osgParticleLesson::modules {
namespace {

/// The floats in a triangle's entry of the alias table: the probability of keeping it, its alias, and its corners.
constexpr std::size_t entrySize = 11;

/// Walker's alias method, which picks a triangle by its area with two look-ups.
std::vector<float> makeSamplingTable(const Mesh& mesh) {
    const std::size_t count = mesh.triangles.size();
    std::vector<double> weights(count);
    std::transform(mesh.triangles.begin(), mesh.triangles.end(), weights.begin(),
                   [&](const Mesh::Triangle& each) { return mesh.areaNormal(each).length(); });
    const double mean = std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(count);
    std::vector<float> table;
    std::vector<std::size_t> light;
    std::vector<std::size_t> heavy;
    for (std::size_t index = 0; index < count; ++index) {
        ((weights[index] /= mean) < 1.0 ? light : heavy).push_back(index);
        table.insert(table.end(), {1.0F, static_cast<float>(index)});
        for (const std::uint32_t corner : mesh.triangles[index])
            table.insert(table.end(), mesh.positions[corner].ptr(), mesh.positions[corner].ptr() + 3);
    }
    while (!light.empty() && !heavy.empty()) {
        const std::size_t taker = light.back();
        const std::size_t giver = heavy.back();
        light.pop_back();
        table[taker * entrySize] = static_cast<float>(weights[taker]);
        table[taker * entrySize + 1] = static_cast<float>(giver);
        if ((weights[giver] -= 1.0 - weights[taker]) >= 1.0) continue;
        heavy.pop_back();
        light.push_back(giver);
    }
    return table;
}

void recordMeshShape(Recorder& particle) {
    const std::shared_ptr<const Mesh> mesh = particle.mesh("mesh");
    const std::uint32_t table = Builder::current().addTable(makeSamplingTable(*mesh));
    const auto entryOf = [](Float triangle) {
        // The sum is taken in integers, because 11 times the triangle's index may be too large for a float to hold
        // exactly.
        const Uint twice = toUint(triangle * 2.0);
        return toUint(triangle * 8.0) + twice + toUint(triangle);
    };
    const Float drawn = floor(particle.random() * static_cast<double>(mesh->triangles.size()));
    const Boolean keeps = particle.random() < fetch(table, entryOf(drawn));
    const Uint entry = entryOf(select(keeps, drawn, fetch(table, entryOf(drawn) + 1U)));
    const auto corner = [&](std::uint32_t first) {
        return Vec3{fetch(table, entry + first), fetch(table, entry + (first + 1)), fetch(table, entry + (first + 2))};
    };
    const Float outwards = sqrt(particle.random());
    const Vec3 point = mix(corner(2), mix(corner(5), corner(8), particle.random()), outwards);
    particle.setPosition(particle.vector("center") + point * particle.number("scale"));
    particle.setVelocity(particle.velocity() +
                         normalize(cross(corner(5) - corner(2), corner(8) - corner(2))) * particle.number("speed"));
}

} // namespace

ModuleType describeMeshShape() {
    ModuleType type("MeshShape", Stage::Init, "Spreads births evenly over a mesh.",
                    {mesh("mesh", "The surface of the births."), centerProperty(),
                     number("scale", 1.0, {0.0, 1e6}, "Multiplies the mesh's size."),
                     leading(number("speed", 0.0, velocity, "The speed added along the surface's normal."))},
                    recordMeshShape);
    type.findWarning = warnOfMesh<>;
    return setting(Quantity::Position, type);
}

} // namespace osgParticleLesson::modules
