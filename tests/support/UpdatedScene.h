#pragma once

#include "support/Effects.h"

#include <osgParticleLesson/ParticleNode.h>

#include <osg/MatrixTransform>
#include <osgUtil/UpdateVisitor>

namespace tests {

/// A scene that has update traversals, and no viewer.
class UpdatedScene {
public:
    /// Puts the node below a new transform below the root, and returns that.
    osg::MatrixTransform* add(osg::Node* node, const osg::Vec3d& place = {}) const {
        const osg::ref_ptr mover = new osg::MatrixTransform(osg::Matrixd::translate(place));
        mover->addChild(node);
        root->addChild(mover);
        return mover;
    }

    void update(double simulationTime) {
        _stamp->setFrameNumber(_stamp->getFrameNumber() + 1);
        _stamp->setSimulationTime(simulationTime);
        _visitor->setFrameStamp(_stamp);
        _visitor->setTraversalNumber(_stamp->getFrameNumber());
        root->accept(*_visitor);
        root->getBound();
    }

    double time() const { return _stamp->getSimulationTime(); }

    /// Plays frames after the last one. `before` gets each one's time first.
    void play(double seconds, const std::function<void(double)>& before = {}, double framesPerSecond = 60.0) {
        const double start = time();
        for (int frame = 1; frame <= std::lround(seconds * framesPerSecond); ++frame) {
            if (before) before(start + frame / framesPerSecond);
            update(start + frame / framesPerSecond);
        }
    }

    osg::ref_ptr<osg::Group> root = new osg::Group;

private:
    osg::ref_ptr<osg::FrameStamp> _stamp = new osg::FrameStamp;
    osg::ref_ptr<osgUtil::UpdateVisitor> _visitor = new osgUtil::UpdateVisitor;
};

inline void moveTo(osg::MatrixTransform& mover, const osg::Vec3d& place) {
    mover.setMatrix(osg::Matrixd::translate(place));
}

/// A new node that plays a shipped effect.
inline osg::ref_ptr<ParticleNode> presetNode(const std::string& name) {
    return new ParticleNode(loadEffect(dataPath("effects/" + name + ".osgt")));
}

} // namespace tests
