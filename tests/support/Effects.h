#pragma once

#include "support/DataPath.h"
#include "support/TestClock.h"

#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/Simulation.h>
#include <osgParticleLesson/internal/Paths.h>

#include <gmock/gmock.h>

#include <filesystem>

namespace tests {

using namespace osgParticleLesson;
using testing::HasSubstr;

/// A folder that is removed with all in it.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();

    std::string operator/(const std::string& name) const { return internal::fromPath(_path / internal::toPath(name)); }

    /// Makes its folders too, and returns its path.
    std::string write(const std::string& name, const std::string& text) const;

private:
    std::filesystem::path _path;
};

std::string readText(const std::string& path);

/// Writes every shipped text file cut short at every line, and visits each. The scenes have 33,000 lines of vertices,
/// which are cut one by one only if OSGPARTICLELESSON_THOROUGH is set.
void forEachCutFile(const TemporaryFolder& folder, const std::function<void(const std::string& path)>& visit);

/// A whole .osgt file, in which `body` starts on line 8.
std::string effectFile(const std::string& body);

/// These throw if the effect does not load.
osg::ref_ptr<Effect> loadEffect(const std::string& path);
osg::ref_ptr<Effect> parseEffect(const std::string& body);

/// An effect of one emitter with these fields and modules.
osg::ref_ptr<Effect> parseEmitter(const std::string& emitter, const std::string& effectFields = {});

std::vector<Particle> particlesAt(const Effect* effect, double time, std::uint32_t seed = 0);
std::uint64_t hashAt(const Effect* effect, double time);

struct Moments {
    osg::Vec3d mean;
    osg::Vec3d spread;
};

Moments momentsOf(const std::vector<Particle>& particles);

/// Averages seeds, and allows each figure 5% of that axis's spread.
void expectFigures(const std::function<std::vector<Particle>(std::uint32_t seed)>& play, const Moments& expected,
                   std::uint32_t seeds);
void expectFigures(const Effect* effect, double time, const Moments& expected, std::uint32_t seeds);

/// Expects `measure` of the particles to be uniform from 0 to 1, by the Kolmogorov-Smirnov test at the 0.1% level.
void expectUniform(const std::vector<Particle>& particles, const std::function<double(const Particle&)>& measure);

testing::AssertionResult isNear(const osg::Vec3d& actual, const osg::Vec3d& expected, double tolerance);

} // namespace tests
