#include "support/Effects.h"

#include <fstream>
#include <random>

namespace tests {

TemporaryFolder::TemporaryFolder()
    : _path(std::filesystem::temp_directory_path() / ("particle test " + std::to_string(std::random_device()()))) {
    std::filesystem::create_directories(_path);
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(_path, ignored);
}

std::string TemporaryFolder::write(const std::string& name, const std::string& text) const {
    const std::filesystem::path path = _path / internal::toPath(name);
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << text;
    return *this / name;
}

std::string readText(const std::string& path) {
    std::ifstream file(internal::toPath(path), std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

void forEachCutFile(const TemporaryFolder& folder, const std::function<void(const std::string& path)>& visit) {
    const std::size_t strideInScenes = std::getenv("OSGPARTICLELESSON_THOROUGH") ? 1 : 211;
    for (const std::filesystem::directory_entry& entry : std::filesystem::recursive_directory_iterator(dataPath(""))) {
        const std::string extension = entry.path().extension().string();
        if (extension != ".osgt" && extension != ".particle") continue;
        const std::size_t stride = entry.path().parent_path().filename() == "scenes" ? strideInScenes : 1;
        const std::string text = readText(entry.path().string());
        std::size_t line = 0;
        for (std::size_t end = 0; (end = text.find('\n', end + 1)) != std::string::npos;) {
            if (++line % stride != 0) continue;
            SCOPED_TRACE(entry.path().string() + ":" + std::to_string(line));
            ASSERT_NO_FATAL_FAILURE(visit(folder.write("cut" + extension, text.substr(0, end + 1))));
        }
    }
}

std::string effectFile(const std::string& body) {
    return "#Ascii Object\n#Version 161\n#Generator OpenSceneGraph 3.6.5\n\nosgParticleLesson::Effect {\nUniqueID "
           "1\nFormatVersion 3\n" +
           body + "\n}\n";
}

osg::ref_ptr<Effect> loadEffect(const std::string& path) {
    const LoadResult loaded = loadFile(path);
    if (auto* effect = dynamic_cast<Effect*>(loaded.object.get())) return effect;
    throw std::runtime_error(path + " gives no effect: " + toString(loaded.diagnostics));
}

osg::ref_ptr<Effect> parseEffect(const std::string& body) {
    return loadEffect(TemporaryFolder().write("effect.osgt", effectFile(body)));
}

osg::ref_ptr<Effect> parseEmitter(const std::string& emitter, const std::string& effectFields) {
    return parseEffect(effectFields + "\nemitter {\n" + emitter + "\n}");
}

std::vector<Particle> particlesAt(const Effect* effect, double time, std::uint32_t seed) {
    Simulation simulation(effect);
    simulation.setSeed(seed);
    simulation.advanceTo(time);
    return simulation.getParticles();
}

std::uint64_t hashAt(const Effect* effect, double time) {
    Simulation simulation(effect);
    simulation.advanceTo(time);
    return simulation.getHash();
}

Moments momentsOf(const std::vector<Particle>& particles) {
    const auto count = static_cast<double>(particles.size());
    Moments moments;
    for (const Particle& particle : particles) moments.mean += particle.position / count;
    for (int axis = 0; axis < 3; ++axis) {
        double variance = 0.0;
        for (const Particle& particle : particles)
            variance += osg::square(particle.position[axis] - moments.mean[axis]) / count;
        moments.spread[axis] = std::sqrt(variance);
    }
    return moments;
}

void expectFigures(const Effect* effect, double time, const Moments& expected, std::uint32_t seeds) {
    SCOPED_TRACE(time);
    expectFigures([&](std::uint32_t seed) { return particlesAt(effect, time, seed); }, expected, seeds);
}

void expectFigures(const std::function<std::vector<Particle>(std::uint32_t)>& play, const Moments& expected,
                   std::uint32_t seeds) {
    Moments average;
    for (std::uint32_t seed = 0; seed < seeds; ++seed) {
        const Moments moments = momentsOf(play(seed));
        average.mean += moments.mean / seeds;
        average.spread += moments.spread / seeds;
    }
    for (int axis = 0; axis < 3; ++axis) {
        EXPECT_NEAR(average.mean[axis], expected.mean[axis], 0.05 * expected.spread[axis]) << "axis " << axis;
        EXPECT_NEAR(average.spread[axis], expected.spread[axis], 0.05 * expected.spread[axis]) << "axis " << axis;
    }
}

void expectUniform(const std::vector<Particle>& particles, const std::function<double(const Particle&)>& measure) {
    ASSERT_GE(particles.size(), 1000U);
    std::vector<double> values(particles.size());
    std::transform(particles.begin(), particles.end(), values.begin(), measure);
    std::sort(values.begin(), values.end());
    const auto count = static_cast<double>(values.size());
    double worst = 0.0;
    for (std::size_t index = 0; index < values.size(); ++index)
        worst = std::max(worst, std::abs(values[index] - (static_cast<double>(index) + 0.5) / count));
    EXPECT_LT(worst, 1.95 / std::sqrt(count));
}

testing::AssertionResult isNear(const osg::Vec3d& actual, const osg::Vec3d& expected, double tolerance) {
    if ((actual - expected).length() <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << Value(actual).toString() << " is not within " << tolerance << " of "
                                       << Value(expected).toString();
}

} // namespace tests
