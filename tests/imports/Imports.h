#pragma once

#include "support/Effects.h"

#include <osgParticleLesson/Importers.h>
#include <osgParticleLesson/Scene.h>

#include <cstdlib>

namespace tests {

struct Import {
    osg::ref_ptr<Effect> effect; ///< Null after an error.
    std::string messages;
};

inline Import importPath(const std::string& path, const std::string& system = {}) {
    const osg::ref_ptr options = new osgDB::Options;
    options->setPluginStringData("system", system);
    const LoadResult loaded = importFile(path, options);
    return {loaded.object ? findParticleNodes(*makeNode(loaded.object)).at(0)->getEffect() : nullptr,
            toString(loaded.diagnostics)};
}

inline Import importText(const std::string& script, const std::string& system = {}) {
    return importPath(TemporaryFolder().write("script.particle", script), system);
}

/// Expects no message.
inline osg::ref_ptr<Effect> importClean(const std::string& script) {
    const Import imported = importText(script);
    EXPECT_EQ(imported.messages, "") << script;
    if (!imported.effect) throw std::runtime_error("it gives no effect");
    return imported.effect;
}

inline std::vector<Particle> visibleAt(const Effect* effect, double time, std::uint32_t seed = 0) {
    std::vector<Particle> visible;
    for (const Particle& each : particlesAt(effect, time, seed))
        if (effect->getEmitters()[each.emitter]->get("visible").toFlag()) visible.push_back(each);
    return visible;
}

/// Particles of several runs, ours and a peer's. Expects counts within 5%, and means and spreads within 10% of the
/// spread, which `slack` metres add to where there is next to none.
inline void expectAlike(const std::vector<Particle>& ours, const std::vector<Particle>& theirs, double slack = 0.0) {
    ASSERT_FALSE(theirs.empty());
    EXPECT_NEAR(ours.size(), theirs.size(), 0.05 * theirs.size());
    const Moments actual = momentsOf(ours);
    const Moments expected = momentsOf(theirs);
    for (int axis = 0; axis < 3; ++axis) {
        EXPECT_NEAR(actual.mean[axis], expected.mean[axis], 0.1 * expected.spread[axis] + slack) << "axis " << axis;
        EXPECT_NEAR(actual.spread[axis], expected.spread[axis], 0.1 * expected.spread[axis] + slack) << "axis " << axis;
    }
}

inline void expectToSurviveSaving(const Effect& effect) {
    const TemporaryFolder folder;
    ASSERT_EQ(toString(saveFile(effect, folder / "saved.osgt")), "");
    const LoadResult read = loadFile(folder / "saved.osgt");
    // A sheet of cells is kept for a texture that the import has reported missing.
    for (const Diagnostic& each : read.diagnostics)
        ASSERT_THAT(each.message, HasSubstr("columns and rows need a texture"));
    EXPECT_EQ(hashAt(dynamic_cast<Effect*>(read.object.get()), 1.0), hashAt(&effect, 1.0));
}

/// For tests of other projects' scripts, which are not ours to ship.
class Corpus : public testing::Test {
protected:
    void SetUp() override {
        if (folder.empty())
            GTEST_SKIP() << "set OSGPARTICLELESSON_CORPUS to a folder with ogre/ and pu/; see docs/importing.md";
    }

    const std::string folder = std::getenv("OSGPARTICLELESSON_CORPUS") ? std::getenv("OSGPARTICLELESSON_CORPUS") : "";
};

} // namespace tests
