#pragma once

#include <osgParticleLesson/Scene.h>

#include <osgUtil/UpdateVisitor>

#include <algorithm>
#include <sstream>

namespace tests {

/// Updates the scene at that time. A slow machine spreads a prewarm or a jump over several frames, so the clock waits.
inline void updateUntilExact(osg::Node& scene, osg::FrameStamp& stamp, double time) {
    const auto nodes = osgParticleLesson::findParticleNodes(scene);
    const auto isExact = [](const auto& node) { return node->getSimulation().isExact(); };
    osgUtil::UpdateVisitor visitor;
    visitor.setFrameStamp(&stamp);
    stamp.setSimulationTime(time);
    for (int update = 0; update < 1000; ++update) {
        stamp.setFrameNumber(stamp.getFrameNumber() + 1);
        visitor.setTraversalNumber(stamp.getFrameNumber());
        scene.accept(visitor);
        if (std::all_of(nodes.begin(), nodes.end(), isExact)) return;
    }
}

/// Plays the object in a scene for three seconds, at ten frames a second. Returns the number of births, and one
/// digest of all the nodes' particles at every fifth frame. It uses only what release 1.0 has.
inline std::string describePlay(osg::Object* object) {
    using namespace osgParticleLesson;
    const osg::ref_ptr<osg::Node> scene = makeNode(object);
    const std::vector<osg::ref_ptr<ParticleNode>> nodes = findParticleNodes(*scene);
    for (const osg::ref_ptr<ParticleNode>& node : nodes) {
        node->setBackend(ParticleNode::Backend::Cpu);
        node->setSleepsWhileUnseen(false);
        node->setStartTime(std::nullopt);
        node->setPaused(false);
    }
    const osg::ref_ptr stamp = new osg::FrameStamp;
    std::uint64_t hash = 0;
    std::uint64_t births = 0;
    for (unsigned int frame = 0; frame <= 30; ++frame) {
        updateUntilExact(*scene, *stamp, frame / 10.0);
        for (const osg::ref_ptr<ParticleNode>& node : nodes) {
            if (frame % 5 == 0) hash = hash * 31 + node->getSimulation().getHash();
            if (frame == 30) births += node->getSimulation().getBornCount();
        }
    }
    std::ostringstream text;
    text << births << " " << std::hex << hash;
    return text.str();
}

} // namespace tests
