// Snow at dusk, seen through a frosted window. Drag the pointer to draw in the frost.

#include "FrostedPane.h"
#include "support/Installation.h"

#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/Scene.h>

#include <osgViewer/Viewer>

#include <iostream>

int main(int /*argc*/, char** argv) {
    using namespace osgParticleLesson;
    const LoadResult loaded = loadFile(particleTools::useInstallation(argv[0]) + "/scenes/snow.osgt");
    const osg::ref_ptr<osg::Node> outside = makeNode(loaded.object);
    if (!outside) {
        std::cerr << toString(loaded.diagnostics) << '\n';
        return 1;
    }
    for (const osg::ref_ptr<ParticleNode>& snow : findParticleNodes(*outside)) snow->seek(60.0);
    const osg::ref_ptr scene = new osg::Group;
    scene->addChild(outside);
    scene->addChild(new FrostedPane);

    osgViewer::Viewer viewer;
    viewer.setUpViewInWindow(50, 50, 960, 720);
    viewer.setSceneData(scene);
    const PreferredView view = findView(*outside);
    viewer.getCamera()->setViewMatrixAsLookAt(view.eye, view.target, view.up);
    viewer.getCamera()->setProjectionMatrixAsPerspective(view.fieldOfView, 960.0 / 720.0, 1.0, 1000.0);
    viewer.realize();
    if (!viewer.isRealized()) {
        std::cerr << "frost: error: cannot open a window\n";
        return 1;
    }
    while (!viewer.done()) viewer.frame();
}
