// A volcano's plume and the wind's streaks on a globe.
// usage: volcano [FORECAST] [--picture PICTURE.png]
// The forecast is GRIB or NetCDF. With --picture it opens no window.

#include "support/Installation.h"
#include "support/Offscreen.h"

#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/Surroundings.h>

#include <osg/Geometry>
#include <osg/MatrixTransform>
#include <osgDB/WriteFile>
#include <osgGA/TerrainManipulator>

#include <iostream>

namespace {

using namespace osgParticleLesson;

/// Etna's crater: its longitude, its latitude and its height.
const osg::Vec3d crater(15.0, 37.75, 3300.0);

/// Trade winds near the ground, and a meandering jet stream in each hemisphere that moves east in the course of a day.
osg::ref_ptr<WindField> makeWinds() {
    WindGrid grid{
        true, {0.0, 3.0, 120}, {-90.0, 3.0, 61}, {0.0F, 4000.0F, 8000.0F, 11000.0F, 18000.0F}, {0.0, 43200.0, 86400.0},
        {}};
    for (const double time : grid.times)
        for (const double height : grid.heights)
            for (unsigned int point = 0; point < grid.x.count * grid.y.count; ++point) {
                const unsigned int row = point / grid.x.count;
                const double longitude = osg::DegreesToRadians(grid.x.step * (point % grid.x.count));
                const double latitude = grid.y.first + grid.y.step * row;
                const double wave = 5.0 * longitude - time / 1e5 + height / 5000.0;
                const double offJet = (std::abs(latitude) - 40.0 - 9.0 * std::sin(wave)) / 13.0;
                const double jet =
                    (6.0 + 42.0 * std::exp(-osg::square((height - 10500.0) / 4500.0))) * std::exp(-offJet * offJet);
                const double trade = 8.0 * std::exp(-osg::square(latitude / 22.0));
                grid.velocities.emplace_back(
                    osg::Vec3d(jet - trade + 2.0, std::copysign(0.8 * jet, latitude) * std::cos(wave), 0.0));
            }
    return new WindField(grid);
}

/// Ash leaves the column at all heights, and the wind of each carries it off. One second shows an hour.
osg::ref_ptr<Effect> makePlume() {
    osg::ref_ptr effect = new Effect;
    effect->setName("Ash");
    EmitterConfig& ash = *effect->addEmitter();
    const auto set = [](Configurable& target, std::initializer_list<std::pair<const char*, const char*>> fields) {
        for (const auto& [name, text] : fields) target.set(name, Value::parse(text).value());
    };
    ash.set("sprite", "billow");
    ash.set("shading", "volume");
    set(ash, {{"capacity", "12000"}, {"lighting", "1"}});
    set(*ash.addModule("Rate"), {{"perSecond", "500"}});
    set(*ash.addModule("Lifetime"), {{"seconds", "random(14 22)"}});
    set(*ash.addModule("BoxShape"), {{"center", "0 0 5000"}, {"size", "6000 6000 9000"}});
    set(*ash.addModule("Size"), {{"width", "random(15000 30000)"}});
    set(*ash.addModule("Drag"), {{"linear", "20"}});
    set(*ash.addModule("Acceleration"), {{"acceleration", "random(-35 35) random(-35 35) -0.6"}});
    set(*ash.addModule("Motion"), {{"pace", "3600"}});
    ash.addModule("FollowGlobe");
    set(*ash.addModule("Spin"), {{"angle", "random(0 360)"}});
    set(*ash.addModule("Resize"), {{"factor", "curve(life 0: 1  1: 6)"}});
    set(*ash.addModule("Tint"),
        {{"color", "gradient(life 0: 0.5 0.42 0.36 0.9  0.3: 0.75 0.66 0.56 0.3  1: 0.8 0.74 0.66 0)"}});
    return effect;
}

/// A dark ellipsoid with a line at every tenth degree.
osg::ref_ptr<osg::Node> makeGlobe(const osg::EllipsoidModel& earth) {
    constexpr int columns = 361;
    const osg::ref_ptr corners = new osg::Vec3Array;
    const osg::ref_ptr colors = new osg::Vec4Array(osg::Array::BIND_PER_VERTEX);
    const osg::ref_ptr triangles = new osg::DrawElementsUInt(GL_TRIANGLES);
    for (int index = 0; index < 181 * columns; ++index) {
        const int row = index / columns;
        const int column = index % columns;
        osg::Vec3d corner;
        earth.convertLatLongHeightToXYZ(osg::DegreesToRadians(row - 90.0), osg::DegreesToRadians(1.0 * column), 0.0,
                                        corner.x(), corner.y(), corner.z());
        corners->push_back(corner);
        colors->push_back(row % 10 == 0 || column % 10 == 0 ? osg::Vec4(0.05F, 0.11F, 0.19F, 1.0F)
                                                            : osg::Vec4(0.03F, 0.08F, 0.15F, 1.0F));
        for (const int back : {0, 1, columns + 1, 0, columns + 1, columns})
            if (row > 0 && column > 0) triangles->push_back(index - back);
    }
    const osg::ref_ptr globe = new osg::Geometry;
    globe->setVertexArray(corners);
    globe->setColorArray(colors);
    globe->addPrimitiveSet(triangles);
    globe->getOrCreateStateSet()->setMode(GL_LIGHTING, osg::StateAttribute::OFF);
    return globe;
}

template <typename Wanted> osg::ref_ptr<Wanted> take(const LoadResult& loaded) {
    if (!dynamic_cast<Wanted*>(loaded.object.get())) throw std::runtime_error(toString(loaded.diagnostics));
    if (!loaded.diagnostics.empty()) std::cerr << toString(loaded.diagnostics) << '\n';
    return static_cast<Wanted*>(loaded.object.get());
}

} // namespace

int main(int argc, char** argv) try {
    const std::string data = particleTools::useInstallation(argv[0]);
    osg::ArgumentParser arguments(&argc, argv);
    std::string picture;
    arguments.read("--picture", picture);

    const osg::ref_ptr root = new osg::CoordinateSystemNode;
    root->setEllipsoidModel(new osg::EllipsoidModel);
    setWindField(*root, arguments.argc() > 1 ? take<WindField>(loadWindField(arguments[1])) : makeWinds());

    const osg::ref_ptr streaks = new ParticleNode(take<Effect>(loadFile(data + "/effects/windstreaks.osgt")));
    streaks->setParameter("radius", 1e7);
    streaks->setParameter("height", 10500.0 - crater.z());
    streaks->setParameter("intensity", 1.5);
    osg::Matrixd atCrater;
    root->getEllipsoidModel()->computeLocalToWorldTransformFromLatLongHeight(
        osg::DegreesToRadians(crater.y()), osg::DegreesToRadians(crater.x()), crater.z(), atCrater);
    const osg::ref_ptr site = new osg::MatrixTransform(atCrater);
    site->addChild(streaks);
    site->addChild(new ParticleNode(makePlume()));
    root->addChild(makeGlobe(*root->getEllipsoidModel()));
    root->addChild(site);

    std::optional<particleTools::Offscreen> offscreen;
    const osg::ref_ptr viewer = picture.empty() ? new osgViewer::Viewer : &offscreen.emplace(1120, 700).viewer();
    if (!offscreen) viewer->setUpViewInWindow(50, 50, 1120, 700);
    viewer->setSceneData(root);
    osg::Camera& camera = *viewer->getCamera();
    camera.setClearColor({0.0F, 0.0F, 0.02F, 1.0F});
    const osg::Vec3d eye = osg::Vec3d(9e5, -5e6, 6.5e6) * atCrater;
    const osg::Vec3d target = osg::Vec3d(9e5, -9e5, 0.0) * atCrater;
    if (!offscreen) {
        viewer->setCameraManipulator(new osgGA::TerrainManipulator);
        viewer->getCameraManipulator()->setHomePosition(eye, target, osg::Z_AXIS);
        viewer->realize();
        if (!viewer->isRealized()) throw std::runtime_error("volcano: error: cannot open a window");
        return viewer->run();
    }
    camera.setProjectionMatrixAsPerspective(40.0, 1.6, 1e5, 3e7);
    camera.setViewMatrixAsLookAt(eye, target, osg::Z_AXIS);
    for (int frame = 0; frame < 100; ++frame) {
        viewer->advance(frame / 5.0);
        viewer->updateTraversal();
    }
    return osgDB::writeImageFile(*offscreen->capture(20.0), picture) ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
