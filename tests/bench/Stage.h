#pragma once

#include "bench/Fountains.h"
#include "support/Offscreen.h"

#include <osgUtil/SceneView>

namespace bench {

/// Some fountains in front of the benchmark's camera, played to their steady state at 60 frames a second.
class Stage {
public:
    Stage(const FountainMaker& make, int alive, int copies = 1);

    /// Makes cull see a context with a draw thread, as in osgViewer's threaded models. Nothing is drawn.
    void expectDrawThread();

    void updateAndCull();

    /// Update, cull and draw in a real viewer, until the picture is complete.
    void wholeFrame();

    void verify() const;

    /// Draws one more frame, and gives the mean of its colour channels, from 0 to 255.
    double light();

    osg::Group& root() { return *_root; }

private:
    double nextTime() { return ++_frame / 60.0; }

    std::vector<Fountain> _fountains;
    int _alive;
    osg::ref_ptr<osg::Group> _root = new osg::Group;
    osg::ref_ptr<osgUtil::SceneView> _sceneView = new osgUtil::SceneView;
    osg::ref_ptr<osg::FrameStamp> _stamp = new osg::FrameStamp;
    std::optional<particleTools::Offscreen> _offscreen;
    unsigned int _frame = 0;
};

/// Throws unless they have the count, mean and spread that define the effect.
void verifyFountain(const std::vector<osg::Vec3>& positions, std::size_t alive);

/// The median milliseconds of each piece of work. They take turns, so that a busy machine slows all alike.
std::vector<double> race(const std::vector<std::function<void()>>& contestants, int turns, int framesPerTurn);

} // namespace bench
