#include "support/UpdatedScene.h"

#include <osgParticleLesson/Scene.h>
#include <osgParticleLesson/Surroundings.h>

#include <array>
#include <random>

namespace tests {
namespace {

constexpr int lastFrame = 420;

/// Trails, spawns, children, long steps and an effect that must be replayed from its start.
osg::ref_ptr<Effect> effectOf(unsigned int kind, bool hasMarks = false) {
    const std::string common = "capacity 9000; space world; Lifetime { seconds random(0.5 1.5) }; Inherit { share 0.2 "
                               "}; RadialVelocity { speed 3 }; Drag { linear 1 }; Burst { count 5; action flare }; ";
    const std::array<std::string, 5> forms{
        "Rate { perSecond 400*pace }; Distance { perMeter 0.3 } }", "step 0.05; Rate { perSecond 300*pace } }",
        "Refill { count 50 }; Rate { perSecond 10*pace } }", "Burst { count 20*pace } }",
        "Burst { count 9 }; OnDeath { do emit; target b; count 2 } }\n"
        "emitter b { capacity 999; space world; Lifetime { seconds 0.4 }; RadialVelocity { speed 2*pace } }"};
    const std::string marks =
        std::string("\nemitter m { Burst { count 1 }; Burst { count 1; action flare }; Distance { perMeter 0.1*pace }\n"
                    "Lifetime { seconds 4 }; Size { width 1*pace }; DiscShape { radius 3 }; Mark { } }") +
        (kind == 4 ? "\nemitter c { Burst { count 2 }; Lifetime { seconds 0.3 }; OnDeath { do emit; target m } }" : "");
    return parseEffect("parameter pace 1 range 0 2\nemitter a { " + common + forms[kind] + (hasMarks ? marks : ""));
}

/// A sum that changes with any mark of the scene.
double sumOfMarks(const UpdatedScene& scene) {
    double sum = 0.0;
    for (const Particle& mark : getMarks(*scene.root, scene.time()))
        sum += 100.0 + mark.position.length() + mark.age + mark.size;
    return sum;
}

/// What a host does at each frame. It is the same each time that the frame is shown.
class Exercise {
public:
    Exercise(unsigned int seed, bool hasSpawns) : _seed(seed), _hasSpawns(hasSpawns) {}

    /// With `isLate`, the timed commands of a frame are given up to 20 frames after it.
    void command(UpdatedScene& scene, int frame, bool isLate) const {
        const double time = frame / 60.0;
        setWind(*scene.root, {0.0, std::floor(time) - 3.0, 0.0});
        for (unsigned int index = 0; index < scene.root->getNumChildren(); ++index) {
            auto& mover = static_cast<osg::MatrixTransform&>(*scene.root->getChild(index));
            auto& node = static_cast<ParticleNode&>(*mover.getChild(0));
            mover.setMatrix(osg::Matrixd::rotate(0.3 * time, osg::Z_AXIS) *
                            osg::Matrixd::translate(40.0 * time, 9.0 * index, 20.0 * std::sin(time)));
            if (dice(index, frame, 0) % 40 == 0) node.trigger("flare");
            if (_hasSpawns && dice(index, frame, 1) % 15 == 0) node.spawn({{0.1 * frame, 0.0, 0.0}});
            for (int due = std::max(frame - 20, 0); due <= frame; ++due)
                if (frame == (isLate ? arrivalOf(index, due) : due)) supply(node, index, due);
        }
    }

    bool hasAllArrived(unsigned int index, int shown, int latest) const {
        for (int due = std::max(latest - 20, 0); due <= shown; ++due)
            if (dice(index, due, 3) % 40 < 6 && arrivalOf(index, due) > latest) return false;
        return true;
    }

private:
    std::uint32_t dice(unsigned int index, int frame, unsigned int purpose) const {
        std::minstd_rand random(((_seed * 16 + index) * 1024 + static_cast<unsigned int>(frame)) * 8 + purpose + 1);
        random.discard(3);
        return static_cast<std::uint32_t>(random() / 64);
    }

    int arrivalOf(unsigned int index, int due) const {
        return std::min(due + static_cast<int>(dice(index, due, 2) % 21), lastFrame);
    }

    void supply(ParticleNode& node, unsigned int index, int due) const {
        const double time = (due - 0.4) / 60.0;
        const std::uint32_t choice = dice(index, due, 3) % 40;
        if (choice == 0) node.setParameterAt(time, "pace", 0.02 * (dice(index, due, 4) % 100));
        if (choice == 1) node.triggerAt(time, "flare");
        if (choice == 2 && due % 4 == 0) node.stopAt(time);
        else if (choice == 2) node.resumeAt(time);
        if (choice >= 3 && choice < 6 && _hasSpawns) node.spawnAt(time, {{0.0, 0.1 * due, 5.0}});
    }

    unsigned int _seed;
    bool _hasSpawns;
};

class ClockWalks : public testing::TestWithParam<unsigned int> {};
INSTANTIATE_TEST_SUITE_P(, ClockWalks, testing::Range(0U, 20U));

TEST_P(ClockWalks, WithLateAndRepeatedCommandsEndInTheHashOfTheStraightRun) {
    const unsigned int seed = GetParam();
    const bool hasSpawns = seed % 5 >= 3;
    const osg::ref_ptr<Effect> effect = effectOf(seed % 5, seed >= 10);
    const Exercise exercise(seed, hasSpawns);
    const auto fill = [&](UpdatedScene& scene) {
        std::vector<osg::ref_ptr<ParticleNode>> nodes;
        for (int copy = 0; copy < 8; ++copy) {
            scene.add(nodes.emplace_back(new ParticleNode(effect)));
            if (hasSpawns) nodes.back()->setSpawnsOnly(seed % 2 == 0);
            if (seed % 3 == 0) nodes.back()->setHistoryLength(100.0);
        }
        return nodes;
    };
    UpdatedScene straight;
    const std::vector<osg::ref_ptr<ParticleNode>> punctual = fill(straight);
    std::vector<std::vector<std::uint64_t>> hashes(lastFrame + 1);
    std::vector<double> marks;
    for (int frame = 0; frame <= lastFrame; ++frame) {
        exercise.command(straight, frame, false);
        straight.update(frame / 60.0);
        for (const auto& node : punctual) hashes[frame].push_back(node->getSimulation().getHash());
        marks.push_back(sumOfMarks(straight));
    }

    // On every other machine, rebuilds run out of time.
    const TestClock::Ticking machine(seed % 4 < 2 ? 0.0 : 0.1);
    UpdatedScene walked;
    const std::vector<osg::ref_ptr<ParticleNode>> nodes = fill(walked);
    int frame = -1;
    int latest = -1;
    int compared = 0;
    const auto show = [&](int next) {
        if (next != frame) exercise.command(walked, next, true);
        latest = std::max(latest, frame = next);
        walked.update(frame / 60.0);
        const int comparedBefore = compared;
        for (unsigned int index = 0; index < nodes.size(); ++index) {
            const Simulation& simulation = nodes[index]->getSimulation();
            if (!simulation.isExact() || !exercise.hasAllArrived(index, frame, latest)) continue;
            ASSERT_EQ(simulation.getHash(), hashes[frame][index]) << "node " << index << ", frame " << frame;
            ++compared;
        }
        if (compared - comparedBefore == 8) {
            ASSERT_NEAR(sumOfMarks(walked), marks[frame], 0.05) << "frame " << frame;
        }
    };
    std::mt19937 random(seed);
    const auto upTo = [&](int most) { return static_cast<int>(random() % (most + 1)); };
    while (frame < lastFrame && !HasFailure()) {
        for (int count = 1 + upTo(60); count > 0 && frame < lastFrame && !HasFailure(); --count) show(frame + 1);
        const int move = upTo(5);
        if (move == 0) show(std::max(frame - upTo(6), 0));
        if (move == 1) show(upTo(latest));
        for (int count = upTo(25); move == 2 && count > 0 && frame > 0 && !HasFailure(); --count) show(frame - 1);
        if (move == 3) show(frame);
        if (move >= 4) show(latest);
    }
    for (int wait = 0; wait < 30 && !HasFailure(); ++wait) show(lastFrame);
    for (const auto& node : nodes) EXPECT_TRUE(node->getSimulation().isExact());
    EXPECT_NEAR(sumOfMarks(walked), marks.back(), 0.05);
    EXPECT_GT(compared, 500);
}

TEST_P(ClockWalks, ThroughPausesAndChangesOfSpeedShowTheStraightRun) {
    const unsigned int seed = GetParam();
    std::mt19937 random(seed);
    const auto upTo = [&](int most) { return static_cast<int>(random() % (most + 1)); };
    UpdatedScene scene;
    const osg::ref_ptr node = new ParticleNode(effectOf(seed % 5));
    if (seed % 3 == 0) node->setHistoryLength(100.0);
    osg::MatrixTransform* const mover = scene.add(node);

    // The host's vehicle drives on while the effect is paused.
    const auto show = [&](int frame) {
        const double time = frame / 60.0;
        mover->setMatrix(osg::Matrixd::rotate(0.3 * time, osg::Z_AXIS) *
                         osg::Matrixd::translate(20.0 * time, 10.0 * std::sin(time), 0.0));
        scene.update(time);
    };
    std::vector<std::uint64_t> hashes;
    for (int frame = 0, nextChange = 20; frame <= lastFrame; ++frame) {
        if (frame == nextChange) {
            node->setPaused(!node->isPaused());
            if (seed % 2 == 0) node->setSpeed(0.5 * (1 + upTo(2)));
            nextChange += 10 + upTo(50);
        }
        if (frame % 47 == 30) node->trigger("flare");
        show(frame);
        hashes.push_back(node->getSimulation().getHash());
    }
    int compared = 0;
    for (int move = 0, frame = lastFrame; move < 60; ++move) {
        frame = move % 4 == 0 ? upTo(lastFrame) : std::clamp(frame + upTo(100) - 30, 0, lastFrame);
        for (const int last = std::min(frame + upTo(8), lastFrame);; ++frame) {
            show(frame);
            if (node->getSimulation().isExact()) {
                ASSERT_EQ(node->getSimulation().getHash(), hashes[frame]) << "move " << move << ", frame " << frame;
                ++compared;
            }
            if (frame == last) break;
        }
    }
    EXPECT_GT(compared, 150);
}

} // namespace
} // namespace tests
