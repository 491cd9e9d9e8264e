#pragma once

#include "kernel/Conditions.h"
#include "light/Lamp.h"

#include <osg/State>
#include <osg/Uniform>

#include <array>
#include <optional>

namespace osgParticleLesson::host {

/// A light that is farther from the eye than this many metres counts as a sun, and a nearer one as a lamp.
inline constexpr double nearestSun = 1e7;

/// The positional lights of the render stage being drawn, in view space.
struct Lights {
    /// `stated` is the value of `sunUniform`, or null.
    Lights(const osg::State& state, const osg::Uniform* stated);

    /// Returns the sun's direction in the world. A headlight is replaced with a high sun in the south-west, which shows
    /// shapes better and is the same in all channels of a display.
    osg::Vec3d towardsSun(const osg::Matrixd& worldToView, const Globe* globe, const osg::Vec3d& eye) const;

    std::optional<osg::Vec3d> sunInView;
    std::optional<osg::Vec3d> sunInWorld; ///< The direction that the host gave to setSunlight(), if any.
    osg::Vec3f sun{0.8F, 0.8F, 0.8F};     ///< The sun's colour.
    osg::Vec3f ambient{0.1F, 0.1F, 0.1F};
    std::array<Lamp, 6> lamps;
    std::size_t lampCount = 0;
};

/// A shadow map of the host's, such as osgShadow's.
struct ShadowMap {
    int unit = 0;
    osg::Matrixd fromView;
};

/// Finds the shadow maps that the state has bound and whose eye-linear TexGen the stage has positioned. Returns how
/// many there are.
std::size_t findShadowMaps(const osg::State& state, std::array<ShadowMap, 2>& maps);

} // namespace osgParticleLesson::host
