#include "cpu/Estimate.h"

#include "cpu/Snapshot.h"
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
constexpr double deviationsCovered = 2.5;

class Moments {
public:
    void add(const osg::Vec3d& position) {
        _count += 1.0;
        _sum += position;
        _squares += osg::componentMultiply(position, position);
        _all.expandBy(position);
    }

    /// Leaves out stragglers. With no particles it is the origin.
    osg::BoundingBoxd core() const {
        osg::BoundingBoxd box(osg::Vec3d(), osg::Vec3d{});
        for (int axis = 0; axis < 3 && _all.valid(); ++axis) {
            const double mean = _sum[axis] / _count;
            const double reach = deviationsCovered * std::sqrt(std::max(_squares[axis] / _count - mean * mean, 0.0));
            box._min[axis] = std::clamp(mean - reach, _all._min[axis], _all._max[axis]);
            box._max[axis] = std::clamp(mean + reach, _all._min[axis], _all._max[axis]);
        }
        return box;
    }

private:
    double _count = 0.0;
    osg::Vec3d _sum;
    osg::Vec3d _squares;
    osg::BoundingBoxd _all;
};

} // namespace

Estimate::Estimate(const Program& program) {
    // The program outlives this engine, so the pointer owns nothing.
    Engine engine(std::shared_ptr<const Program>(std::shared_ptr<const Program>(), &program));
    engine.limitCapacities(sampleParticles);
    if (program.prewarmSteps > 0) engine.seek(0.0, prewarmEffort);
    const double span =
        std::min(1.5 * findWindow(program, engine.parameters()).longestLife, mostSampleSteps * program.step);
    std::vector<Moments> moments(program.emitters.size());
    for (int moment = 1; moment <= sampleMoments; ++moment) {
        engine.advanceTo(span * moment / sampleMoments);
        for (const Particle& particle : copyParticles(engine)) moments[particle.emitter].add(particle.position);
    }
    for (std::size_t index = 0; index < moments.size(); ++index) {
        const osg::BoundingBoxd core = moments[index].core();
        const osg::Vec3d margin = osg::Vec3d(1.0, 1.0, 1.0) * std::max(engine.emitters()[index].reach.radius, 1e-3);
        bounds.emplace_back(core._min - margin, core._max + margin);
    }
}

} // namespace osgParticleLesson
