#pragma once

#include <osg/MatrixTransform>

namespace particleTools {

/// A sky, a sun and level ground, in which to look at effects. Add them as its children.
class Outdoors : public osg::Group {
public:
    /// It starts with none of the three.
    Outdoors();

    /// Degrees clockwise from north, which is +Y, and above the horizon. Below that there is a moon. It takes the place
    /// of light 0.
    void setSun(double azimuth, double elevation);
    void removeSun();

    /// The ground is the scenery of its effects, which light it and fade into it.
    void setHasGround(bool has);

    /// Keeps the finest part of the ground round that place, at that height.
    void follow(const osg::Vec3d& place, double height = 0.0) const;

protected:
    ~Outdoors() override = default;

private:
    osg::ref_ptr<osg::Group> _daylight = new osg::Group;
    osg::ref_ptr<osg::MatrixTransform> _ground = new osg::MatrixTransform;
};

} // namespace particleTools
