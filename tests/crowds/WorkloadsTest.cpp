#include "pictures/Hosted.h"
#include "support/Presets.h"
#include "workloads/Settle.h"

#include <osgParticleLesson/internal/WorkCounts.h>

#include <set>

namespace tests {
namespace {

using workloads::Workload;

std::size_t particlesBelow(osg::Node& root) {
    std::size_t count = 0;
    for (const osg::ref_ptr<ParticleNode>& node : findParticleNodes(root)) count += node->getSimulation().getCount();
    return count;
}

/// A workload at a tenth of its resolution, played up to a time.
struct Settled : Offscreen {
    Settled(const Workload& workload, double time) : Offscreen(workload.width / 10, workload.height / 10) {
        viewer().setSceneData(workload.root);
        setView(workload.viewAt(0.0));
        viewer().frame(0.0);
        workloads::settle(workload, *this, time, 6.0);
    }
};

TEST(Workloads, ListExactlyThePresetsThatNeverFinish) {
    std::set<std::string> endless;
    for (const std::string& name : presetNames) {
        Simulation simulation(workloads::loadPreset(name)->getEffect());
        simulation.seek(100.0);
        if (!simulation.isFinished()) endless.insert(name);
    }
    std::set<std::string> listed;
    for (const auto& [name, crowd] : workloads::endlessPresets()) listed.insert(name);
    EXPECT_EQ(listed, endless);
}

TEST(Workloads, EachCrowdIsSteadyFromItsSettlingTime) {
    for (auto [name, crowd] : workloads::endlessPresets()) {
        // The counts of these two swing widely, so they need a larger sample.
        crowd.copies = std::min(crowd.copies, name == "fireworks" || name == "tailpipe" ? 30 : 4);
        const auto countAt = [&, name = name, crowd = crowd](double time) {
            const Workload yard = workloads::makeYard([&] { return workloads::loadPreset(name); }, crowd);
            const Settled played(yard, time);
            return static_cast<double>(particlesBelow(*yard.root));
        };
        EXPECT_NEAR(countAt(crowd.settlingTime) / countAt(2.0 * crowd.settlingTime), 1.0, 0.1) << name;
    }
}

TEST(Workloads, EveryCopyInEachYardStaysInView) {
    for (const auto& [name, crowd] : workloads::endlessPresets()) {
        const Workload yard = workloads::makeYard([] { return new osg::Group; }, crowd);
        ASSERT_EQ(static_cast<int>(yard.root->getNumChildren()), crowd.copies);
        Settled played(yard, 0.0);
        for (int second = 0; second < 7; ++second) {
            played.viewer().frame(second);
            const osg::Camera& camera = *played.viewer().getCamera();
            double widest = 0.0;
            for (int copy = 0; copy < crowd.copies; ++copy) {
                const osg::Vec3d seen =
                    yard.root->getChild(copy)->asTransform()->asMatrixTransform()->getMatrix().getTrans() *
                    camera.getViewMatrix() * camera.getProjectionMatrix();
                widest = std::max({widest, std::abs(seen.x()), std::abs(seen.y())});
            }
            EXPECT_LT(widest, 1.0) << name;
        }
    }
}

TEST(Workloads, TheBattlePlaysAllItsEffectsOverItsScenery) {
    const Workload battle = workloads::makeBattle(workloads::BattleView::Driver);
    const Settled played(battle, battle.settlingTime);
    std::map<std::string, int> playing;
    for (const osg::ref_ptr<ParticleNode>& node : findParticleNodes(*battle.root)) {
        EXPECT_EQ(toString(node->getDiagnostics()), "");
        EXPECT_TRUE(node->getSimulation().isExact());
        playing[node->getName()] += node->getSimulation().getCount() > 0 ? 1 : 0;
        if (node->getName() == "Explosion") EXPECT_GT(node->getSimulation().getHitCount(), 0U);
    }
    std::map<std::string, int> wanted;
    for (const auto& [preset, copies] : std::map<std::string, int>{{"wheeldust", 300},
                                                                   {"tailpipe", 150},
                                                                   {"fire", 60},
                                                                   {"smoke", 60},
                                                                   {"contrail", 40},
                                                                   {"missile", 20},
                                                                   {"impactearth", 1},
                                                                   {"explosion", 1},
                                                                   {"rain", 1}})
        wanted[workloads::loadPreset(preset)->getName()] = copies;
    EXPECT_EQ(playing, wanted);
    EXPECT_EQ(getScenery(*battle.root)->asGeometry()->getPrimitiveSet(0)->getNumPrimitives(), 80000U);
}

TEST(WorkCounts, FollowTheParticlesThatAreSteppedAndTheBytesThatAreDrawn) {
    const auto countsOf = [](int particles) {
        Hosted host(nodeOf("capacity 100000; blend additive; Lifetime { seconds 9 }; RadialVelocity; Burst { count " +
                           std::to_string(particles) + " }"),
                    Backend::Cpu);
        setDetail(*host.root->getOrCreateStateSet(), INFINITY);
        for (const double time : {0.0, 1.0 / 60.0, 2.0 / 60.0}) host.viewer().frame(time);
        return internal::countWork([&] { host.viewer().frame(3.0 / 60.0); });
    };
    // A launch has 256 particles, and this array's shader reads two texels of each.
    const internal::WorkCounts few = countsOf(20 * 256);
    const internal::WorkCounts many = countsOf(50 * 256);
    EXPECT_EQ(many.kernelLaunches - few.kernelLaunches, 30U);
    EXPECT_EQ(many.bytesUploaded - few.bytesUploaded, 30U * 256U * 32U);
}

} // namespace
} // namespace tests
