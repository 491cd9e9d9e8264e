#pragma once

#include "pictures/Pictures.h"

#include <cstdlib>

namespace tests {

/// A context's profile, and whether it has compute shaders.
struct Driver {
    Profile profile = Profile::Compatibility;
    bool hasCompute = true;
};

inline std::ostream& operator<<(std::ostream& stream, const Driver& driver) {
    return stream << (driver.hasCompute ? "Compute" : "Feedback") << (driver.profile == Profile::Core ? "InCore" : "");
}

inline const Driver withCompute{Profile::Compatibility, true};
inline const Driver withFeedback{Profile::Core, false};

/// Mesa takes seconds to compile an effect's compute shaders, so sweeps over many effects try a sample unless
/// OSGPARTICLELESSON_THOROUGH is set.
#define SKIP_UNLESS_THOROUGH_OR(isInSample)                                                                            \
    if (!(isInSample) && !std::getenv("OSGPARTICLELESSON_THOROUGH"))                                                   \
    GTEST_SKIP() << "set OSGPARTICLELESSON_THOROUGH=1 to run it"

/// A scene in a real viewer, with its first particle node on the GPU back end unless told otherwise.
class GpuRun : public Offscreen {
public:
    GpuRun(const osg::ref_ptr<osg::Node>& scene, const Driver& driver,
           ParticleNode::Backend backend = ParticleNode::Backend::Gpu, int size = 8)
        : Offscreen(size, size, driver.profile), node(findParticleNodes(*scene).at(0)) {
        if (!driver.hasCompute) withoutCompute(*this);
        node->setBackend(backend);
        show(scene);
        viewer().frame(0.0);
    }

    osg::GraphicsContext& context() { return *viewer().getCamera()->getGraphicsContext(); }

    /// Takes every step up to that time, and reads the particles back.
    const Simulation& at(double time) {
        node->advance(time - node->getSimulation().getTime());
        viewer().frame(time);
        EXPECT_TRUE(node->readBack(context())) << toString(node->getDiagnostics());
        return node->getSimulation();
    }

    osg::ref_ptr<ParticleNode> node;
};

/// Expects the same ids, and all else within `tolerance`.
inline void expectTwins(const std::vector<Particle>& gpu, const std::vector<Particle>& cpu, double tolerance = 1e-3) {
    ASSERT_FALSE(cpu.empty());
    ASSERT_EQ(gpu.size(), cpu.size());
    for (std::size_t index = 0; index < cpu.size(); ++index) {
        ASSERT_EQ(gpu[index].id, cpu[index].id);
        ASSERT_TRUE(isNear(gpu[index].position, cpu[index].position, tolerance)) << cpu[index].id;
        ASSERT_NEAR(gpu[index].size, cpu[index].size, tolerance);
        ASSERT_LE((gpu[index].color - cpu[index].color).length(), tolerance);
    }
}

} // namespace tests
