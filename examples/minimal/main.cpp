// Builds an effect in code and shows it. `minimal --frames N` closes the window after N frames.

#include <osgParticleLesson/ParticleNode.h>

#include <osgGA/TrackballManipulator>
#include <osgViewer/Viewer>

#include <iostream>

using namespace osgParticleLesson;

int main(int argc, char** argv) {
    osg::ArgumentParser arguments(&argc, argv);
    int frames = -1;
    arguments.read("--frames", frames);

    const osg::ref_ptr effect = new Effect;
    EmitterConfig* sparks = effect->addEmitter();
    sparks->set("blend", "additive");
    sparks->addModule("Rate", {{"perSecond", 2000}});
    sparks->addModule("Lifetime", {{"seconds", Scalar::random(1.0, 2.0)}});
    sparks->addModule("ConeVelocity", {{"angle", 20}, {"speed", Scalar::random(6.0, 9.0)}});
    sparks->addModule("Color", {{"color", osg::Vec4d(1.0, 0.6, 0.2, 1.0)}});
    sparks->addModule("Acceleration");

    const osg::ref_ptr node = new ParticleNode(effect);
    if (hasErrors(node->getDiagnostics())) {
        std::cerr << toString(node->getDiagnostics()) << '\n';
        return 1;
    }
    node->seek(2.0);

    osgViewer::Viewer viewer;
    viewer.setUpViewInWindow(50, 50, 800, 600);
    viewer.setSceneData(node);
    viewer.setCameraManipulator(new osgGA::TrackballManipulator);
    viewer.realize();
    if (!viewer.isRealized()) return 1;
    for (; frames != 0 && !viewer.done(); frames -= frames > 0 ? 1 : 0) viewer.frame();
    std::cout << node->getSimulation().getCount() << " particles\n";
}
