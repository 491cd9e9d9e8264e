// Puts an effect on osgEarth's globe, below its sky and with its logarithmic depth:
//   osgearth EFFECT [--map FILE.earth] [--at LONGITUDE LATITUDE] [--hour UTC]

#include <osgParticleLesson/OsgEarth.h>

#include <osgEarth/EarthManipulator>
#include <osgEarth/GLUtils>
#include <osgEarth/GeoTransform>
#include <osgEarth/LogarithmicDepthBuffer>
#include <osgEarth/MapNode>
#include <osgEarth/Sky>

#include <osgDB/ReadFile>
#include <osgViewer/Viewer>

#include <iostream>

int main(int argc, char** argv) {
    osgEarth::initialize();
    osg::ArgumentParser arguments(&argc, argv);
    osgViewer::Viewer viewer(arguments);
    std::string mapFile;
    double longitude = 10.0;
    double latitude = 45.0;
    double hour = 10.0;
    arguments.read("--map", mapFile);
    arguments.read("--at", longitude, latitude);
    arguments.read("--hour", hour);

    const osg::ref_ptr<osg::Node> effect = arguments.argc() == 2 ? osgDB::readRefNodeFile(arguments[1]) : nullptr;
    const osg::ref_ptr<osg::Node> earth = mapFile.empty() ? new osgEarth::MapNode : osgDB::readRefNodeFile(mapFile);
    osgEarth::MapNode* const map = osgEarth::MapNode::findMapNode(earth);
    if (!effect || !map || !osgParticleLesson::adaptToOsgEarth(*map)) {
        std::cerr << "usage: osgearth EFFECT [--map FILE.earth] [--at LONGITUDE LATITUDE] [--hour UTC]\n";
        return 1;
    }

    const osgEarth::GeoPoint place(map->getMapSRS()->getGeographicSRS(), longitude, latitude, 0.0,
                                   osgEarth::ALTMODE_RELATIVE);
    const osg::ref_ptr transform = new osgEarth::GeoTransform;
    transform->setPosition(place);
    transform->addChild(effect);
    map->addChild(transform);

    osgEarth::SkyOptions skyOptions;
    skyOptions.ambient() = 0.03F; // By default its nights are as bright as its days.
    const osg::ref_ptr sky = osgEarth::SkyNode::create(skyOptions);
    sky->setDateTime(osgEarth::DateTime(2026, 3, 21, hour));
    sky->attach(&viewer);
    sky->addChild(earth);
    viewer.setSceneData(sky);
    viewer.setRealizeOperation(new osgEarth::GL3RealizeOperation);
    osgEarth::Util::LogarithmicDepthBuffer().install(viewer.getCamera());
    viewer.getCamera()->setNearFarRatio(1e-6);

    const osg::ref_ptr manipulator = new osgEarth::Util::EarthManipulator;
    viewer.setCameraManipulator(manipulator);
    manipulator->setViewpoint(osgEarth::Viewpoint("", longitude, latitude, 5.0, 0.0, -8.0, 70.0));
    return viewer.run();
}
