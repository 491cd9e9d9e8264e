// A firing range that can be replayed. `range PICTURE.png [SECONDS]` writes a picture, and opens no window.

#include "Exercise.h"
#include "ReplayBar.h"
#include "support/Installation.h"
#include "support/Offscreen.h"

#include <osgParticleLesson/Statistics.h>

#include <osgDB/WriteFile>
#include <osgGA/TerrainManipulator>
#include <osgViewer/ViewerEventHandlers>

#include <iostream>
#include <optional>
#include <stdexcept>
#include <utility>

int main(int argc, char** argv) try {
    particleTools::useInstallation(argv[0]);
    const osg::ref_ptr<osg::Group> exercise = range::makeExercise();
    const osg::ref_ptr bar = new range::ReplayBar(range::exerciseLength);
    const osg::ref_ptr root = new osg::Group;
    root->addChild(exercise);
    root->addChild(bar->overlay());

    std::optional<particleTools::Offscreen> offscreen;
    const osg::ref_ptr viewer = argc > 1 ? &offscreen.emplace(1280, 720).viewer() : new osgViewer::Viewer;
    if (!offscreen) viewer->setUpViewInWindow(50, 50, 1280, 720);
    viewer->setSceneData(root);
    const osg::ref_ptr manipulator = new osgGA::TerrainManipulator;
    manipulator->setHomePosition({-12.0, -31.0, 4.5}, {-5.0, 30.0, 7.0}, osg::Z_AXIS);
    viewer->setCameraManipulator(manipulator);
    viewer->getCamera()->setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
    viewer->getCamera()->setProjectionMatrixAsPerspective(45.0, 16.0 / 9.0, 0.5, 6000.0);
    const osg::ref_ptr statistics = new osgViewer::StatsHandler;
    viewer->addEventHandler(bar);
    viewer->addEventHandler(statistics);
    osgParticleLesson::showStatistics(*viewer, *statistics);
    viewer->realize();
    if (!viewer->isRealized()) throw std::runtime_error("range: error: cannot open a window");

    const auto show = [&](double seconds) {
        viewer->frame(bar->advance(seconds));
        bar->setRemark("The gunner sees " +
                       std::to_string(std::lround(100.0 * range::findTargetVisibility(*exercise))) +
                       "% of the target.");
    };
    if (!offscreen) {
        for (double last = viewer->elapsedTime(); !viewer->done();) {
            const double now = viewer->elapsedTime();
            show(now - std::exchange(last, now));
        }
        return 0;
    }

    // The effects may take a few frames to catch up with a jump of the clock.
    show(argc > 2 ? std::stod(argv[2]) : 9.63);
    for (int frame = 0; frame < 4; ++frame) show(0.0);
    const osg::ref_ptr<osg::Image> picture = offscreen->capture(bar->advance(0.0));
    for (unsigned int alpha = 3; alpha < picture->getTotalSizeInBytes(); alpha += 4) picture->data()[alpha] = 255;
    return osgDB::writeImageFile(*picture, argv[1]) ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
