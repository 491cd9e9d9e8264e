#pragma once

#include <osg/State>

#include <array>
#include <optional>

namespace osgParticleLesson::host {

/// What the uniforms of osgEarth's sky say of how it shows the terrain. Its light is in no osg::Light's units, and its
/// haze is no osg::Fog.
struct OsgEarthSky {
    /// Unset if there is no such sky above, if its lighting is off, or if it uses Phong's model, which is that of plain
    /// lights.
    static std::optional<OsgEarthSky> of(const osg::State& state);

    /// Whether osgEarth has switched that light off.
    static bool disables(const osg::State& state, unsigned int light);

    /// Whether the state set is that of a sky.
    static bool isIn(const osg::StateSet& stateSet);

    /// The factor by which a pale surface that faces the sun is shown, after the exposure. `ambient` and `diffuse` are
    /// the sun's.
    osg::Vec3f shownLight(const osg::Vec3f& ambient, const osg::Vec3f& diffuse, float sineOfSun) const;

    float sineOfSunAtEye() const;

    /// As skyHaze.glsl reads them.
    std::array<osg::Vec4f, 3> texels() const;

    osg::Vec3d earthCenter; ///< In the view.
    osg::Vec3d towardsSun;  ///< In the view.
    float innerRadius = 0.0F;
    float outerRadius = 0.0F;
    float exposure = 0.0F;
    float mostAmbient = 0.0F; ///< The ambient light that a high sun adds.
};

} // namespace osgParticleLesson::host
