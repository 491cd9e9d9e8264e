#pragma once

#include <osg/MatrixTransform>

namespace particleTools {

/// A sky, a sun and level ground, in which to look at effects. Add them as its children.
class Outdoors : public osg::Group {
public:
    /// It starts with no sky, no sun and no ground.
    Outdoors();

    /// Adds the sky and the sun, which replaces light 0. `azimuth` is in degrees clockwise from +Y, and `elevation` in
    /// degrees above the horizon. Moonlight replaces a sun that has set.
    void setSun(double azimuth, double elevation);
    void removeSun();

    /// Adds or removes the ground. It is the effects' scenery, so they light it and fade into it.
    void setHasGround(bool has);

    /// Keeps the ground centred near `place`, at a Z of `height` metres.
    void follow(const osg::Vec3d& place, double height = 0.0) const;

protected:
    ~Outdoors() override = default;

private:
    osg::ref_ptr<osg::Group> _daylight = new osg::Group;
    osg::ref_ptr<osg::MatrixTransform> _ground = new osg::MatrixTransform;
};

} // namespace particleTools
