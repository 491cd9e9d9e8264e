#pragma once

#include <osgParticleLesson/WindField.h>

#include <osg/Matrixd>

namespace editor {

/// The motion and the surroundings in which the stage shows the document. None of it is saved.
struct Preview {
    enum class Motion { Still, Line, Circle };

    /// Returns the scene's matrix at a time in seconds. The scene travels along its heading, and a circle takes 12 s.
    osg::Matrixd placementAt(double time) const {
        const double radiansPerSecond = 2.0 * osg::PI / 12.0;
        const osg::Vec3d ahead(std::sin(osg::DegreesToRadians(heading)), std::cos(osg::DegreesToRadians(heading)), 0.0);
        const osg::Vec3d radius = (ahead ^ osg::Z_AXIS) * (speed / radiansPerSecond);
        if (motion == Motion::Circle)
            return osg::Matrixd::translate(radius) * osg::Matrixd::rotate(radiansPerSecond * time, osg::Z_AXIS) *
                   osg::Matrixd::translate(-radius);
        return osg::Matrixd::translate(ahead * (motion == Motion::Line ? speed * time : 0.0));
    }

    /// Returns the sun's elevation in degrees. The sun is up from 6 to 18 o'clock.
    double sunElevation() const { return 60.0 * std::sin((hour - 6.0) * osg::PI / 12.0); }

    Motion motion = Motion::Still;
    double speed = 20.0;  ///< The scene's speed, in metres a second.
    double heading = 0.0; ///< Where the model's nose points, in degrees clockwise from its own +Y.
    double windSpeed = 0.0;
    double windHeading = 90.0; ///< The direction that the wind blows to, in degrees clockwise from +Y.
    osg::ref_ptr<osgParticleLesson::WindField> windField; ///< It takes the place of that wind.
    double latitude = 0.0; ///< Where the scene's origin is in the field, in degrees and metres above the sea.
    double longitude = 0.0;
    double elevation = 0.0;
    bool hasSky = false;
    double hour = 12.0;
    double sunAzimuth = 130.0;
    bool hasGround = false;
    bool hasSea = false;     ///< It takes the ground's place.
    double waveHeight = 1.0; ///< Metres.
    double height = 0.0;     ///< The scene's height above the ground, in metres.
    int copies = 1;
    bool showsOverdraw = false;
};

} // namespace editor
