#pragma once

#include <osgParticleLesson/Export.h>

#include <osg/Fog>
#include <osg/StateSet>
#include <osg/Texture2D>

#include <optional>
#include <string>

/// @file
/// How particles fit a renderer that has depth, light, fog or shaders of its own; see docs/hosts.md. Surroundings.h has
/// the rules.

namespace osgParticleLesson {

/// How a host draws, where OSG's state does not show it. Whatever is left unset is detected; see docs/hosts.md.
struct Conventions {
    std::optional<bool> reversedDepth;  ///< Whether the nearer of two stored depths is the greater.
    std::optional<bool> zeroToOneDepth; ///< Whether depth in clip space starts at 0, as glClipControl() can make it.
    std::string projectionUniform;      ///< The name of a mat4 uniform that holds the real projection.

    /// Perspective views store log(1 + scale w) / log(1 + scale farthest), where w is the distance along the view. A
    /// scale of 0 stands for ordinary depth.
    std::optional<double> logarithmicScale;
    double logarithmicFarthest = 0.0;    ///< Metres; 0 for the projection's far plane.
    bool logarithmicPerFragment = false; ///< Whether the host writes gl_FragDepth.

    std::optional<bool> linearColor;   ///< Whether the frame buffer takes linear light, and not sRGB values.
    std::optional<bool> panorama;      ///< Whether the view joins others that look other ways from the same eye.
    unsigned int firstTextureUnit = 0; ///< The units below it are left alone. It may be up to 32.
};

/// States how the host draws, in place of all that was stated on this state set and those above it. If a number is out
/// of range, nothing is set and the result is false. Changing them makes the state set DYNAMIC.
OSGPARTICLELESSON_EXPORT bool setConventions(osg::StateSet& stateSet, const Conventions& conventions);
/// The conventions that were stated on this state set, if any.
OSGPARTICLELESSON_EXPORT std::optional<Conventions> getConventions(const osg::StateSet& stateSet);

/// The light on emitters that have `lighting`, in place of the scene's directional and ambient light. White leaves
/// colours as they are. Changing this or the fog makes the state set DYNAMIC.
OSGPARTICLELESSON_EXPORT void setLight(osg::StateSet& stateSet, const osg::Vec3f& light);
/// The light that was set on this state set, if any.
OSGPARTICLELESSON_EXPORT std::optional<osg::Vec3f> getLight(const osg::StateSet& stateSet);

/// The light on emitters that have `shading volume`. Full sun has a colour of about 1.
struct Sunlight {
    osg::Vec3f direction{0.0F, 0.0F, 1.0F}; ///< Towards the sun, in the world.
    osg::Vec3f color{0.9F, 0.9F, 0.9F};     ///< Direct light from the sun.
    osg::Vec3f sky{0.25F, 0.3F, 0.4F};      ///< Ambient light from above.
    osg::Vec3f ground{0.15F, 0.13F, 0.1F};  ///< Ambient light from below.
};

/// Lights volumes with this in place of the scene's osg::Lights. Give no value to go back to those. If a number is not
/// finite, or the direction is zero, nothing is set and the result is false. Changing it makes the state set DYNAMIC.
OSGPARTICLELESSON_EXPORT bool setSunlight(osg::StateSet& stateSet, const std::optional<Sunlight>& sunlight);
/// The sunlight that was set on this state set, if any. Its direction has unit length.
OSGPARTICLELESSON_EXPORT std::optional<Sunlight> getSunlight(const osg::StateSet& stateSet);

/// By default, a view that shows an emitter with `blend haze` copies the colour buffer once, to bend it. Without the
/// copy, haze is not drawn.
OSGPARTICLELESSON_EXPORT void setCopiesSceneColor(osg::StateSet& stateSet, bool copies);
/// False if this state set turns the copy of the colour buffer off.
OSGPARTICLELESSON_EXPORT bool getCopiesSceneColor(const osg::StateSet& stateSet);

/// The fog as it is now, in place of the scene's osg::Fog, for hosts that do not use that. Null means clear air.
OSGPARTICLELESSON_EXPORT void setFog(osg::StateSet& stateSet, const osg::Fog* fog);
/// A fog that looks like the one set on this state set, and is null for clear air. No value if nothing was set.
OSGPARTICLELESSON_EXPORT std::optional<osg::ref_ptr<osg::Fog>> getFog(const osg::StateSet& stateSet);

/// By default, a view that shows marks, weather, haze or an emitter with `softness` copies the depth buffer once.
/// Without the copy, marks are flat, weather does not dim the distance, edges are hard, and haze bends what is in front
/// of it too. Either value undoes setSceneDepth().
OSGPARTICLELESSON_EXPORT void setCopiesSceneDepth(osg::StateSet& stateSet, bool copies);
/// False if this state set turns the copy of the depth buffer off, or gives a depth texture.
OSGPARTICLELESSON_EXPORT bool getCopiesSceneDepth(const osg::StateSet& stateSet);

/// Lets marks, and emitters that have `softness`, read the host's own depth texture, which covers the viewport and was
/// drawn with the same projection. It is put on `unit`, which must be 3 or more; otherwise nothing is set, and the
/// result is false.
OSGPARTICLELESSON_EXPORT bool setSceneDepth(osg::StateSet& stateSet, osg::Texture2D* depth, unsigned int unit = 7);
/// The depth texture that was set on this state set, or null.
OSGPARTICLELESSON_EXPORT const osg::Texture2D* getSceneDepth(const osg::StateSet& stateSet);

/// Has large sprites drawn at 1/2 or 1/4 of the resolution where that saves time; 1 turns it off. For any other divisor
/// nothing is set, and the result is false.
OSGPARTICLELESSON_EXPORT bool setResolutionDivisor(osg::StateSet& stateSet, unsigned int divisor);
/// The divisor that was set on this state set, if any.
OSGPARTICLELESSON_EXPORT std::optional<unsigned int> getResolutionDivisor(const osg::StateSet& stateSet);

/// GLSL 330 to add to the particles' shaders. Each part may be empty, and may have uniforms, varyings, outputs and
/// preprocessor lines. If it does not compile, nothing is drawn, and each node's getDiagnostics() has the driver's
/// message.
struct ShaderHook {
    std::string vertex;   ///< Defines `void hookVertex(vec4 inView, inout vec4 clip)`.
    std::string fragment; ///< Defines `void hookFragment(inout vec4 color)`. The colour is as it goes to be blended.
    std::string depth;    ///< Defines `float hookDistance(float depth)`, from a stored depth to metres, for softness.
};

/// Adds the hook to the shaders of all particles that are drawn with this state set.
OSGPARTICLELESSON_EXPORT void setShaderHook(osg::StateSet& stateSet, const ShaderHook& hook);
/// The hook that was set on this state set. Its parts are empty if there is none.
OSGPARTICLELESSON_EXPORT ShaderHook getShaderHook(const osg::StateSet& stateSet);

/// The hook for a host whose depth buffer holds log(1 + w) / log(1 + farthest), where w is the distance along the view.
/// Both are in metres.
OSGPARTICLELESSON_EXPORT ShaderHook logarithmicDepth(double farthest);

} // namespace osgParticleLesson
