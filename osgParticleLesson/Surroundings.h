#pragma once

#include <osgParticleLesson/Export.h>

#include <osg/Fog>
#include <osg/Node>
#include <osg/Texture2D>

#include <string>

/// What a host tells all the effects below a node, or all that are drawn with a state set; see docs/embedding.md.
/// Call these between frames, or in the event or update traversal. What they set is saved with the scene.
namespace osgParticleLesson {

/// The air's velocity in metres a second, along the upright axes: east, north and up on a globe. Drag modules feel it.
/// The setting nearest above an effect counts. One that is not finite is ignored.
OSGPARTICLELESSON_EXPORT void setWind(osg::Node& node, const osg::Vec3d& wind);

/// The share of births that take place, held from 0 to 1. Refills are not thinned. The settings above an effect
/// multiply.
OSGPARTICLELESSON_EXPORT void setQuality(osg::Node& node, double quality);

/// The light on emitters that have `lighting`, in place of the scene's osg::Light number 0. White leaves colours as
/// they are. Changing this or the fog makes the state set DYNAMIC.
OSGPARTICLELESSON_EXPORT void setLight(osg::StateSet& stateSet, const osg::Vec3f& light);

/// The fog as it is now, in place of the scene's osg::Fog, for hosts that do not use that. Null means clear air.
OSGPARTICLELESSON_EXPORT void setFog(osg::StateSet& stateSet, const osg::Fog* fog);

/// Lets emitters that have `softness` fade into what is behind them, by copying the depth buffer once for each view.
/// False leaves it to the state sets above again, and undoes setSceneDepth() too.
OSGPARTICLELESSON_EXPORT void setCopiesSceneDepth(osg::StateSet& stateSet, bool copies);

/// The same, from the host's own texture, which covers the viewport and was drawn with the same projection. It is put
/// on `unit`, which must be 3 or more; otherwise nothing is set, and the result is false.
OSGPARTICLELESSON_EXPORT bool setSceneDepth(osg::StateSet& stateSet, osg::Texture2D* depth, unsigned int unit = 7);

/// GLSL 330 to add to the particles' shaders. Each part may be empty, may declare uniforms and varyings, and may have
/// no preprocessor lines. OSG prints the errors of a hook that does not compile, and nothing is drawn.
struct ShaderHook {
    std::string vertex;   ///< Defines `void hookVertex(vec4 inView, inout vec4 clip)`.
    std::string fragment; ///< Defines `void hookFragment(inout vec4 color)`. The colour is as it goes to be blended.
    std::string depth;    ///< Defines `float hookDistance(float depth)`, from a stored depth to metres, for softness.
};

OSGPARTICLELESSON_EXPORT void setShaderHook(osg::StateSet& stateSet, const ShaderHook& hook);

/// For a host whose depth buffer holds log(1 + w) / log(1 + farthest), where w is the distance along the view.
/// Both are in metres.
OSGPARTICLELESSON_EXPORT ShaderHook logarithmicDepth(double farthest);

} // namespace osgParticleLesson
