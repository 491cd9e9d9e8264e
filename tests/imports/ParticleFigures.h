#pragma once

#include <osgParticleLesson/Importers.h>
#include <osgParticleLesson/Scene.h>

#include <osgUtil/UpdateVisitor>

#include <array>
#include <cmath>

namespace tests {

/// A figure's mean over the seeds, and the standard error of that mean.
struct Estimate {
    double mean = 0.0;
    double error = 0.0;
};

/// Of one emitter's particles: the count, the mean of X, Y and Z, and their standard deviations.
using Figures = std::array<Estimate, 7>;

inline Estimate estimateOf(const std::vector<double>& samples) {
    const auto count = static_cast<double>(samples.size());
    Estimate estimate;
    for (const double sample : samples) estimate.mean += sample / count;
    for (const double sample : samples) estimate.error += std::pow((sample - estimate.mean) / count, 2.0);
    estimate.error = std::sqrt(estimate.error);
    return estimate;
}

/// The figures of each emitter of each node in the file, after a second and a half in a scene. They come from 24
/// seeds, so they stay the same when a release draws its random numbers in another way.
inline std::vector<Figures> measureFigures(const std::string& path) {
    using namespace osgParticleLesson;
    std::vector<std::array<std::vector<double>, 7>> samples;
    const osg::ref_ptr<osg::Node> loaded = makeNode(importFile(path).object);
    for (std::uint32_t seed = 1; loaded && seed <= 24; ++seed) {
        const osg::ref_ptr scene = osg::clone(loaded.get(), osg::CopyOp::DEEP_COPY_NODES);
        const std::vector<osg::ref_ptr<ParticleNode>> nodes = findParticleNodes(*scene);
        for (const osg::ref_ptr<ParticleNode>& node : nodes) {
            node->setSeed(seed);
            node->setBackend(ParticleNode::Backend::Cpu);
            node->setSleepsWhileUnseen(false);
            node->setStartTime(std::nullopt);
            node->setPaused(false);
        }
        const osg::ref_ptr stamp = new osg::FrameStamp;
        osgUtil::UpdateVisitor visitor;
        visitor.setFrameStamp(stamp);
        for (unsigned int frame = 0; frame <= 15; ++frame) {
            stamp->setFrameNumber(frame);
            stamp->setSimulationTime(frame / 10.0);
            scene->accept(visitor);
        }
        std::size_t row = 0;
        for (const osg::ref_ptr<ParticleNode>& node : nodes) {
            std::vector<std::array<std::vector<double>, 3>> places(
                node->getEffect()->expandLinks()->getEmitters().size());
            for (const Particle& particle : node->getSimulation().getParticles())
                for (int axis = 0; axis < 3; ++axis) places[particle.emitter][axis].push_back(particle.position[axis]);
            for (const auto& axes : places) {
                auto& own = row < samples.size() ? samples[row] : samples.emplace_back();
                ++row;
                const auto count = static_cast<double>(axes[0].size());
                own[0].push_back(count);
                for (int axis = 0; axis < 3 && count > 0.0; ++axis) {
                    const Estimate place = estimateOf(axes[axis]);
                    own[1 + axis].push_back(place.mean);
                    own[4 + axis].push_back(place.error * std::sqrt(count));
                }
            }
        }
    }
    std::vector<Figures> figures(samples.size());
    for (std::size_t row = 0; row < samples.size(); ++row)
        for (std::size_t which = 0; which < figures[row].size(); ++which)
            figures[row][which] = estimateOf(samples[row][which]);
    return figures;
}

} // namespace tests
