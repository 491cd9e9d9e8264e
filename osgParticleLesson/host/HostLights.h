#pragma once

#include "kernel/Conditions.h"

#include <osg/State>
#include <osgUtil/StateGraph>

#include <array>
#include <optional>

namespace osgParticleLesson::host {

/// The host's lights at a drawable, in view space: those that the render stage has positioned, and those that the state
/// sets above have as attributes, switch off, or state through Surroundings.h.
class Lights {
public:
    static constexpr std::size_t mostLights = 8;

    /// The texels of a point or spot light, as hostLamps.glsl reads them.
    static constexpr std::size_t lampTexels = 5;

    /// For the drawable that the state is drawing, or for one at that place in the state graph.
    explicit Lights(const osg::State& state);
    Lights(const osg::State& state, const osgUtil::StateGraph* graph);

    /// Returns the sun's direction in the world. A headlight is replaced with a high sun in the south-west, which shows
    /// shapes better and is the same in all channels of a display.
    osg::Vec3d towardsSun(const osg::Matrixd& worldToView, const Globe* globe, const osg::Vec3d& eye) const;

    /// The flat colour that all but the lamps give, with the sun up or down. Unless it was stated, it stops at `most`.
    osg::Vec3f flat(bool isDay, float most) const;

    /// The colours of the sun, the sky and the ground, and then the light that remains at night.
    std::array<osg::Vec4f, 4> forVolumes() const;

    /// What a lit surface takes: the direction of the light, its diffuse colour, and the ambient colour.
    std::array<osg::Vec4f, 3> forSurfaces() const;

    std::optional<osg::Vec3d> sunInView; ///< Unset for a headlight.
    std::array<osg::Vec4f, mostLights * lampTexels> lamps;
    std::size_t lampCount = 0;

private:
    struct Stated;

    void read(const osg::State& state, const Stated& stated);
    void addLamp(const osg::Light& light, const osg::Matrixd& toView);

    bool _hasAny = false;
    osg::Vec3d _towardsLight{0.0, 0.0, 1.0}; ///< In the view, even for a headlight.
    osg::Vec3f _sun;
    osg::Vec3f _ambient;      ///< Of the directional lights.
    osg::Vec3f _night;        ///< What takes the place of both once the sun has set.
    osg::Vec3f _sceneAmbient; ///< Of the light model.
    std::optional<osg::Vec3f> _statedFlat;
    std::optional<std::array<osg::Vec3f, 4>> _statedSun; ///< A Sunlight's direction, colour, sky and ground.
};

} // namespace osgParticleLesson::host
