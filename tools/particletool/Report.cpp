#include "particletool/Report.h"

#include "particletool/Failure.h"

#include <nlohmann/json.hpp>

#include <fstream>
#include <iomanip>
#include <sstream>

namespace particleTools {
namespace {

using namespace osgParticleLesson;

/// Emitters are numbered through all the systems in turn.
std::vector<Particle> gatherParticles(const Input& input) {
    std::vector<Particle> all;
    unsigned int firstEmitter = 0;
    for (const osg::ref_ptr<ParticleNode>& node : input.systems) {
        if (!node->getEffect()) continue;
        const std::vector<EmitterStatus> emitters = node->getSimulation().getEmitterStatuses();
        const osg::Matrixd toScene = node->getWorldMatrices().at(0);
        const bool moved = !toScene.isIdentity();
        for (Particle particle : node->getSimulation().getParticles()) {
            if (moved && !emitters[particle.emitter].isInWorld) {
                particle.position = particle.position * toScene;
                particle.velocity = osg::Matrixd::transform3x3(particle.velocity, toScene);
            }
            particle.emitter += firstEmitter;
            all.push_back(particle);
        }
        firstEmitter += static_cast<unsigned int>(emitters.size());
    }
    return all;
}

nlohmann::ordered_json asJson(const osg::Vec3d& vector) { return {vector.x(), vector.y(), vector.z()}; }

} // namespace

std::string summarize(const Input& input, double time) {
    const std::vector<Particle> particles = gatherParticles(input);
    const double count = std::max(static_cast<double>(particles.size()), 1.0);
    osg::Vec3d mean;
    osg::Vec3d variance;
    osg::BoundingBoxd box;
    for (const Particle& particle : particles) {
        mean += particle.position;
        box.expandBy(particle.position);
    }
    mean /= count;
    for (const Particle& particle : particles)
        variance += osg::componentMultiply(particle.position - mean, particle.position - mean) / count;
    if (!box.valid()) box.expandBy(osg::Vec3d());

    std::size_t onGpu = 0;
    std::uint64_t born = 0;
    std::uint64_t collisions = 0;
    std::uint64_t hash = 0;
    bool isExact = true;
    for (const osg::ref_ptr<ParticleNode>& node : input.systems) {
        onGpu += node->isOnGpu() ? 1 : 0;
        born += node->getSimulation().getBornCount();
        collisions += node->getSimulation().getHitCount();
        isExact = isExact && node->getSimulation().isExact();
        hash = hash * 0x100000001B3ULL + node->getSimulation().getHash();
    }
    std::ostringstream hexadecimal;
    hexadecimal << std::hex << std::setw(16) << std::setfill('0') << hash;

    const nlohmann::ordered_json summary{
        {"time", time},
        {"backend", onGpu == 0                      ? "cpu"
                    : onGpu == input.systems.size() ? "gpu"
                                                    : "mixed"},
        {"count", particles.size()},
        {"born", born},
        {"collisions", collisions},
        {"mean", asJson(mean)},
        {"spread", asJson({std::sqrt(variance.x()), std::sqrt(variance.y()), std::sqrt(variance.z())})},
        {"min", asJson(box._min)},
        {"max", asJson(box._max)},
        {"hash", hexadecimal.str()},
        {"exact", isExact}};
    return summary.dump();
}

void writeDump(const Input& input, const std::string& path) {
    std::ostringstream file;
    file << "emitter,id,x,y,z,vx,vy,vz,age,life,size,r,g,b,a\n";
    for (const Particle& each : gatherParticles(input)) {
        file << each.emitter << ',' << each.id << std::setprecision(15);
        for (const double coordinate : each.position._v) file << ',' << coordinate;
        file << std::setprecision(9);
        for (const float number : {each.velocity.x(), each.velocity.y(), each.velocity.z(), each.age, each.life,
                                   each.size, each.color.r(), each.color.g(), each.color.b(), each.color.a()})
            file << ',' << number;
        file << '\n';
    }
    writeOrFail(path, file.str());
}

} // namespace particleTools
