#pragma once

#include "pictures/Hosted.h"

#include <osgDB/Registry>

namespace tests {

/// The program that the manual's examples are parts of, with the names that they use.
class Manual : public testing::Test {
protected:
    Manual() {
        osgDB::Registry::instance()->getDataFilePathList().push_back(dataPath(""));
        root->addChild(vehicle);
    }

    /// Puts an effect of one emitter on the vehicle.
    osg::ref_ptr<ParticleNode> add(const std::string& emitter, const std::string& effectFields = {}) {
        osg::ref_ptr<ParticleNode> node = nodeOf(emitter, effectFields);
        vehicle->addChild(node);
        return node;
    }

    /// Draws frames a tenth of a second apart, from the last one up to that time.
    void playTo(double time) {
        for (; _frame <= std::lround(time * 10.0); ++_frame) viewer.frame(_frame / 10.0);
    }

    /// The colour in the middle of the next frame.
    osg::Vec3d middle() { return pixelAt(*view.capture(_frame++ / 10.0), 50, 50); }

    const osg::ref_ptr<osg::Group> root = new osg::Group;
    const osg::ref_ptr<osg::MatrixTransform> vehicle = new osg::MatrixTransform;
    FlatView view{root};
    osgViewer::Viewer& viewer = view.viewer();

private:
    int _frame = 0;
};

} // namespace tests
