#pragma once

#include <osg/MatrixTransform>

namespace particleTools {

/// A sky, a sun and level ground or a sea, in which to look at effects. Add them as its children.
class Outdoors : public osg::Group {
public:
    enum class Surface { Nothing, Ground, Sea };

    /// It starts with no sky, no sun and no ground.
    Outdoors();

    /// Adds the sky and the sun, which replaces light 0. `azimuth` is in degrees clockwise from +Y, and `elevation` in
    /// degrees above the horizon. Moonlight replaces a sun that has set.
    void setSun(double azimuth, double elevation);
    void removeSun();

    /// The surface is the effects' scenery, so they light it, fade into it and mark it. `waveHeight` is the sea's, in
    /// metres from trough to crest. Only its shader has the waves.
    void setSurface(Surface surface, double waveHeight = 0.0);

    /// Keeps the surface centred near `place`, at a Z of `height` metres.
    void follow(const osg::Vec3d& place, double height);

protected:
    ~Outdoors() override = default;

private:
    Surface _surface = Surface::Nothing;
    osg::ref_ptr<osg::Group> _daylight = new osg::Group;
    osg::ref_ptr<osg::MatrixTransform> _ground = new osg::MatrixTransform;
};

} // namespace particleTools
