#include "cpu/Estimate.h"

#include "cpu/Snapshot.h"
#include "cpu/Spread.h"
#include "kernel/Window.h"

namespace osgParticleLesson {
namespace {

constexpr std::uint32_t sampleParticles = 128;
constexpr int sampleMoments = 32;
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
constexpr double mostSampleSteps = 4.0;
#else
constexpr double mostSampleSteps = 3000.0;
#endif
constexpr double prewarmEffort = 0.01;

} // namespace

Estimate::Estimate(const Program& program) {
    // The program outlives this engine, so the pointer owns nothing.
    Engine engine(std::shared_ptr<const Program>(std::shared_ptr<const Program>(), &program));
    engine.limitCapacities(sampleParticles);
    if (program.prewarmSteps > 0) engine.seek(0.0, prewarmEffort);
    const double span =
        std::min(1.5 * findWindow(program, engine.parameters()).longestLife, mostSampleSteps * program.step);
    std::vector<Spread> spreads(program.emitters.size());
    for (int moment = 1; moment <= sampleMoments; ++moment) {
        engine.advanceTo(span * moment / sampleMoments);
        for (const Particle& particle : copyParticles(engine)) spreads[particle.emitter].add(particle.position);
    }
    for (std::size_t index = 0; index < spreads.size(); ++index) {
        const osg::BoundingBoxd core = spreads[index].core();
        const osg::Vec3d margin = osg::Vec3d(1.0, 1.0, 1.0) * std::max(engine.emitters()[index].reach.radius, 1e-3);
        bounds.emplace_back(core._min - margin, core._max + margin);
    }
}

} // namespace osgParticleLesson
