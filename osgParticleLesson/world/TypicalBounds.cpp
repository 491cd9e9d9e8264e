#include "world/TypicalBounds.h"

#include "cpu/CpuBackend.h"
#include "cpu/Snapshot.h"
#include "kernel/Window.h"
#include "sim/replay/Player.h"
#include "world/PositionStatistics.h"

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

TypicalBounds::TypicalBounds(const CompiledEffect& compiled) {
    // The compiled effect outlives this player, so the pointer owns nothing.
    Player player(std::shared_ptr<const CompiledEffect>(std::shared_ptr<const CompiledEffect>(), &compiled),
                  std::make_unique<CpuBackend>(compiled, sampleParticles));
    if (compiled.prewarmSteps > 0) player.seek(0.0, prewarmEffort);
    const double span =
        std::min(1.5 * findWindow(compiled, player.parameters()).longestLife, mostSampleSteps * compiled.step);
    std::vector<PositionStatistics> positions(compiled.emitters.size());
    std::vector<osg::Vec2d> sums(compiled.emitters.size());
    for (int moment = 1; moment <= sampleMoments; ++moment) {
        player.advanceTo(span * moment / sampleMoments);
        for (const Particle& particle : copyParticles(player.timeline())) {
            positions[particle.emitter].add(particle.position);
            const double streak = player.timeline().reach(particle.emitter).stretch +
                                  compiled.emitters[particle.emitter].look.trailSeconds;
            const double coverage = std::max(particle.color.a(), 0.0F) * particle.size *
                                    (particle.size * player.timeline().reach(particle.emitter).aspect +
                                     streak * particle.velocity.length());
            sums[particle.emitter] += osg::Vec2d(coverage, coverage * coverage);
        }
    }
    for (std::size_t index = 0; index < positions.size(); ++index) {
        const osg::BoundingBoxd core = positions[index].core();
        const osg::Vec3d margin = osg::Vec3d(1.0, 1.0, 1.0) * std::max(player.timeline().reach(index).radius, 1e-3);
        cores.push_back(core);

        // With no particles to go by, it takes the most that the reach allows.
        const double coverage = sums[index].y() / sums[index].x() / osg::square(player.timeline().reach(index).radius);
        coverages.push_back(coverage > 0.0 && coverage < 1e12 ? coverage : 2.0);
        all.expandBy(osg::BoundingBox(core._min - margin, core._max + margin));
    }
}

} // namespace osgParticleLesson
