// An aircraft with a contrail over a globe. `aircraft PICTURE.png` writes a picture, and opens no window.

#include "support/Installation.h"
#include "support/Offscreen.h"

#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/Surroundings.h>

#include <osg/CoordinateSystemNode>
#include <osg/LightSource>
#include <osg/MatrixTransform>
#include <osg/ShapeDrawable>
#include <osgDB/WriteFile>

#include <cmath>
#include <iostream>
#include <optional>
#include <stdexcept>

namespace {

using namespace osgParticleLesson;

constexpr double altitude = 9000.0;
const osg::Vec4 haze(0.62F, 0.75F, 0.92F, 1.0F);

/// Makes a texture of fields and lakes, a few kilometres across, that repeats over the whole ellipsoid.
osg::ref_ptr<osg::Texture2D> makeLand() {
    constexpr int size = 128;
    const osg::ref_ptr image = new osg::Image;
    image->allocateImage(size, size, 1, GL_RGB, GL_UNSIGNED_BYTE);
    for (int texel = 0; texel < size * size; ++texel) {
        const int row = texel / size;
        const double x = 2.0 * osg::PI * (texel % size) / size;
        const double y = 2.0 * osg::PI * row / size;
        const double height =
            std::sin(2 * x + std::sin(3 * y)) * std::cos(y + std::sin(x)) + 0.4 * std::sin(7 * x + 2 * std::cos(5 * y));
        const auto dry = static_cast<float>(0.12 * height + 0.04 * std::sin(texel * 12.9898));
        image->setColor(height < -0.55 ? osg::Vec4(0.1F, 0.22F, 0.4F, 1)
                                       : osg::Vec4(0.27F + dry, 0.36F + dry / 2, 0.17F, 1),
                        texel % size, row);
    }
    osg::ref_ptr texture = new osg::Texture2D(image);
    texture->setWrap(osg::Texture::WRAP_S, osg::Texture::REPEAT);
    texture->setWrap(osg::Texture::WRAP_T, osg::Texture::REPEAT);
    return texture;
}

osg::ref_ptr<osg::Node> makeGround(const osg::EllipsoidModel& earth) {
    constexpr int columns = 361;
    const osg::ref_ptr corners = new osg::Vec3Array;
    const osg::ref_ptr places = new osg::Vec2Array;
    const osg::ref_ptr triangles = new osg::DrawElementsUInt(GL_TRIANGLES);
    for (int row = 0; row <= 180; ++row) {
        for (int column = 0; column < columns; ++column) {
            osg::Vec3d corner;
            earth.convertLatLongHeightToXYZ(osg::DegreesToRadians(row - 90.0), osg::DegreesToRadians(column - 180.0),
                                            0.0, corner.x(), corner.y(), corner.z());
            corners->push_back(corner);
            places->push_back(osg::Vec2d(2.0 * column, 3.0 * row));
            for (const int back : {0, 1, columns + 1, 0, columns + 1, columns})
                if (row > 0 && column > 0) triangles->push_back(row * columns + column - back);
        }
    }
    const osg::ref_ptr ground = new osg::Geometry;
    ground->setVertexArray(corners);
    ground->setTexCoordArray(0, places);
    ground->setColorArray(new osg::Vec4Array(1, &haze), osg::Array::BIND_OVERALL);
    ground->addPrimitiveSet(triangles);
    ground->getOrCreateStateSet()->setTextureAttributeAndModes(0, makeLand());
    ground->getStateSet()->setMode(GL_LIGHTING, osg::StateAttribute::OFF);
    return ground;
}

/// The aircraft points along +Y. Its contrail is an ordinary child of it.
osg::ref_ptr<osg::MatrixTransform> makeAircraft(Effect& contrail) {
    osg::ref_ptr aircraft = new osg::MatrixTransform;
    const auto add = [&](osg::Shape* shape, const osg::Matrixd& place) {
        const osg::ref_ptr part = new osg::MatrixTransform(place);
        part->addChild(new osg::ShapeDrawable(shape));
        aircraft->addChild(part);
    };
    const osg::Matrixd lengthwise = osg::Matrixd::rotate(osg::PI_2, osg::X_AXIS);
    add(new osg::Capsule({}, 2.0F, 34.0F), lengthwise);
    add(new osg::Box({0, 0, 3.5F}, 0.3F, 3.5F, 7.0F),
        osg::Matrixd::rotate(0.5, osg::X_AXIS) * osg::Matrixd::translate(0, -14, 0.5));
    for (const float side : {-1.0F, 1.0F}) {
        const osg::Matrixd swept = osg::Matrixd::rotate(-0.45 * side, osg::Z_AXIS);
        add(new osg::Box({9 * side, 2, -0.6F}, 18.0F, 4.2F, 0.4F), swept);
        add(new osg::Box({3.5F * side, 0, 0.6F}, 7.0F, 2.2F, 0.25F), swept * osg::Matrixd::translate(0, -15, 0));
        add(new osg::Cylinder({}, 1.0F, 4.0F), lengthwise * osg::Matrixd::translate(6.5 * side, 1.5, -1.8));
    }
    aircraft->addChild(new ParticleNode(&contrail));
    return aircraft;
}

/// Flies a circle 8 km wide at 250 m/s, with the camera ahead and looking back.
void fly(double time, const osg::EllipsoidModel& earth, osg::MatrixTransform& aircraft, osg::Camera& camera) {
    constexpr double radius = 4000.0;
    osg::Matrixd overGround;
    earth.computeLocalToWorldTransformFromLatLongHeight(osg::DegreesToRadians(47.0), osg::DegreesToRadians(11.0),
                                                        altitude, overGround);
    const osg::Matrixd level =
        osg::Matrixd::translate(radius, 0, 0) * osg::Matrixd::rotate(250.0 * time / radius, osg::Z_AXIS) * overGround;
    aircraft.setMatrix(osg::Matrixd::rotate(-0.45, osg::Y_AXIS) * level);
    camera.setViewMatrix(osg::Matrixd::inverse(level) * osg::Matrixd::lookAt({-52, 62, 34}, {6, -22, -2}, osg::Z_AXIS));
}

} // namespace

int main(int argc, char** argv) try {
    const LoadResult loaded = loadFile(particleTools::useInstallation(argv[0]) + "/effects/contrail.osgt");
    auto* const contrail = dynamic_cast<Effect*>(loaded.object.get());
    if (!contrail) throw std::runtime_error(toString(loaded.diagnostics));

    // This node tells the effects where up is, and its wind and fog reach them all.
    const osg::ref_ptr globe = new osg::CoordinateSystemNode;
    globe->setEllipsoidModel(new osg::EllipsoidModel);
    const osg::EllipsoidModel& earth = *globe->getEllipsoidModel();
    const osg::ref_ptr<osg::MatrixTransform> aircraft = makeAircraft(*contrail);
    globe->addChild(makeGround(earth));
    globe->addChild(aircraft);
    const osg::ref_ptr sun = new osg::LightSource;
    sun->getLight()->setPosition({0.8F, -0.3F, 0.5F, 0.0F});
    sun->getLight()->setDiffuse({1.0F, 0.97F, 0.9F, 1.0F});
    sun->getLight()->setAmbient({0.2F, 0.23F, 0.3F, 1.0F});
    sun->setCullingActive(false);
    globe->addChild(sun);
    setWind(*globe, {15.0, 0.0, 0.0});
    const osg::ref_ptr fog = new osg::Fog;
    fog->setDensity(1.3e-5F);
    fog->setColor(haze);
    globe->getOrCreateStateSet()->setAttributeAndModes(fog);

    std::optional<particleTools::Offscreen> offscreen;
    const osg::ref_ptr viewer = argc > 1 ? &offscreen.emplace(640, 400).viewer() : new osgViewer::Viewer;
    if (!offscreen) viewer->setUpViewInWindow(50, 50, 1120, 700);
    viewer->setSceneData(globe);
    osg::Camera& camera = *viewer->getCamera();
    camera.setClearColor(haze);
    camera.setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
    camera.setProjectionMatrixAsPerspective(45.0, 1.6, 10.0, 5e5);
    viewer->realize();
    if (!viewer->isRealized()) throw std::runtime_error("aircraft: error: cannot open a window");

    while (!offscreen && !viewer->done()) {
        const double time = viewer->elapsedTime();
        fly(time, earth, *aircraft, camera);
        viewer->frame(time);
    }
    if (!offscreen) return 0;
    for (int frame = 0; frame <= 100; ++frame) {
        fly(frame / 5.0, earth, *aircraft, camera);
        viewer->advance(frame / 5.0);
        viewer->updateTraversal();
    }
    const osg::ref_ptr<osg::Image> picture = offscreen->capture(20.0);
    return osgDB::writeImageFile(*picture, argv[1]) ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
