// Loads each file that it is given through osgDB, draws it in a window, and fails unless that shows something.

#include <osgParticleLesson/Importers.h>
#include <osgParticleLesson/Scene.h>

#include <osgDB/ReadFile>
#include <osgViewer/Viewer>

#include <algorithm>
#include <iostream>

int main(int argc, char** argv) {
    for (int index = 1; index < argc; ++index) {
        const osg::ref_ptr<osg::Node> scene = osgDB::readRefNodeFile(argv[index]);
        if (!scene) return 1;
        osgParticleLesson::OsgParticleConverter converter;
        scene->accept(converter);
        osgParticleLesson::findParticleNodes(*scene).at(0)->seek(20.0);

        osgViewer::Viewer viewer;
        viewer.setThreadingModel(osgViewer::Viewer::SingleThreaded);
        viewer.setUpViewInWindow(0, 0, 200, 200);
        viewer.setSceneData(scene);
        const osgParticleLesson::PreferredView view = osgParticleLesson::findView(*scene);
        const osg::ref_ptr picture = new osg::Image;
        picture->allocateImage(200, 200, 1, GL_RGB, GL_UNSIGNED_BYTE);
        viewer.getCamera()->setViewMatrixAsLookAt(view.eye, view.target, view.up);
        viewer.getCamera()->setClearColor({0, 0, 0, 1});
        viewer.getCamera()->attach(osg::Camera::COLOR_BUFFER, picture);
        viewer.frame(0.0);
        const auto lit = std::count_if(picture->data(), picture->data() + picture->getTotalSizeInBytes(),
                                       [](unsigned char each) { return each > 30; });
        std::cout << (lit > 300 ? "drawn\n" : "blank\n");
        if (lit <= 300) return 1;
    }
}
