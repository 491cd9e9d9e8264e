#pragma once

#include <array>
#include <optional>

/// The names of the uniforms in which Surroundings.h keeps its settings. They are saved with scenes, so
/// they never change. They are read from osg::State's stacks, because a GL program keeps a uniform's last value even
/// after its state set is popped.
namespace osgParticleLesson::host {

/// GL_LIGHT0, which a core profile's headers lack.
inline constexpr unsigned int firstLightMode = 0x4000;

inline constexpr const char* lightUniform = "opl_light";
inline constexpr const char* fogUniform = "opl_fog";
inline constexpr const char* fogColorUniform = "opl_fogColor";

/// The unit that has the scene's depth, or one of the two below. Without it, the depth is copied.
inline constexpr const char* depthUnitUniform = "opl_sceneDepthUnit";
inline constexpr int copiesDepth = -1;
inline constexpr int noDepth = -2;

/// The scene's depth must be on this unit or a higher one. Models keep their own textures below it, so different
/// textures there need not prevent a shared draw call.
inline constexpr unsigned int lowestDepthUnit = 3;

/// A vec4 of flags, each 1, 0 or `unstated`: reversed depth, depth from zero to one, linear colour, and a panorama.
inline constexpr const char* conventionsUniform = "opl_conventions";
inline constexpr float unstated = -1.0F;

/// Decodes one component of `conventionsUniform`.
inline std::optional<bool> answerOf(float stated) {
    return stated == unstated ? std::nullopt : std::optional(stated != 0.0F);
}

/// The logarithm's scale or `unstated`, the far distance, and whether each fragment writes its depth.
inline constexpr const char* depthCurveUniform = "opl_depthCurve";
inline constexpr const char* firstUnitUniform = "opl_firstTextureUnit";

/// While the uniform is true, the text is the name of the uniform that holds the real projection.
inline constexpr const char* statesProjectionUniform = "opl_statesProjection";
inline constexpr const char* projectionText = "OPL_PROJECTION";

/// A Sunlight's direction, colour, sky and ground, as the rows of a mat4. The first row ends in 0 if there is none.
inline constexpr const char* sunUniform = "opl_sunlight";
inline constexpr const char* copiesColorUniform = "opl_copiesSceneColor";
inline constexpr const char* takesMarksUniform = "opl_takesMarks";

/// The name of an osg::Light that stands for an effect. Particles ignore it, since they have that light already.
inline constexpr const char* effectLightName = "effect light";

/// What setDetail() has set. `allDetail` and above stand for infinity.
inline constexpr const char* detailUniform = "opl_detailFactor";
inline constexpr float allDetail = 1e6F;

inline constexpr const char* resolutionUniform = "opl_resolutionDivisor";

/// A ThermalSensor's coldest, hottest and air temperatures; and 1 for white hot, -1 for black hot, or 0 for no sensor.
inline constexpr const char* thermalUniform = "opl_thermalSensor";

/// The texts that hold a ShaderHook's fields, in order.
inline constexpr std::array<const char*, 3> hookTexts{"OPL_VERTEX_HOOK", "OPL_FRAGMENT_HOOK", "OPL_DEPTH_HOOK"};

} // namespace osgParticleLesson::host
