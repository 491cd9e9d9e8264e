#include "pictures/Hosted.h"

#include <osgUtil/UpdateVisitor>

#include <cfenv>

#if defined(__SSE2__)
#include <xmmintrin.h>

namespace tests {
namespace {

constexpr unsigned int usualMode = 0x1F80;
constexpr unsigned int flushingMode = usualMode | 0x8040;
constexpr unsigned int roundingUpMode = usualMode | 0x4000;

/// Invalid operations, denormal operands, division by zero, overflow and underflow all raise a signal.
constexpr unsigned int trappingMode = 0x1000;

/// Drag takes the speeds through the denormals within the three seconds. There are enough to be spread over threads.
const std::string slowing =
    "capacity 40000; Burst { count 40000 }; Lifetime { seconds 9 }; RadialVelocity { }; Drag { linear 32 }";

/// Does the work in that mode, and expects to have it back.
template <typename Work> void inMode(unsigned int mode, const Work& work) {
    _mm_setcsr(mode);
    work();
    const unsigned int after = _mm_getcsr();
    _mm_setcsr(usualMode);
    EXPECT_EQ(after & ~0x3FU, mode);
}

TEST(FloatMode, OfTheHostChangesNoHashAndRaisesNoSignal) {
    std::set<std::vector<std::uint64_t>> results;
    for (const unsigned int mode : {usualMode, flushingMode, roundingUpMode, trappingMode}) {
        // A description of its own keeps each from sharing what another mode compiled.
        const std::string own = "description mode" + std::to_string(mode);
        std::vector<std::uint64_t> hashes;
        for (const osg::ref_ptr<Effect>& effect :
             {parseEmitter(slowing, own), loadEffect(dataPath("effects/explosion.osgt")),
              loadEffect(dataPath("effects/rain.osgt"))}) {
            effect->set("description", own);
            inMode(mode, [&] {
                Simulation simulation(effect);
                simulation.advanceTo(2.875);
                hashes.push_back(simulation.getHash() + simulation.getParticles().size());
                const osg::ref_ptr node = new ParticleNode(effect);
                const osg::ref_ptr stamp = new osg::FrameStamp;
                osgUtil::UpdateVisitor visitor;
                visitor.setFrameStamp(stamp);
                for (const double time : {0.0, 0.25, 2.875}) {
                    stamp->setSimulationTime(time);
                    node->accept(visitor);
                    node->getBound();
                }
                hashes.push_back(node->getSimulation().getHash());
                node->seek(1.0);
                hashes.push_back(node->getSimulation().getHash() + node->getDiagnostics().size());
            });
        }
        results.insert(hashes);
    }
    EXPECT_EQ(results.size(), 1U);
}

TEST(FloatMode, ASpeedThatDiesAwayIsNeverADenormal) {
    Simulation simulation(
        parseEmitter("Burst { count 50 }; Lifetime { seconds 9 }; RadialVelocity { }; Drag { linear 32 }"));
    for (int step = 1; step <= 240; ++step) {
        simulation.advanceTo(step / 60.0);
        for (const Particle& particle : simulation.getParticles())
            for (const float speed : particle.velocity._v) ASSERT_NE(std::fpclassify(speed), FP_SUBNORMAL);
    }
    EXPECT_EQ(simulation.getParticles().at(0).velocity, osg::Vec3f());
}

} // namespace
} // namespace tests
#endif
