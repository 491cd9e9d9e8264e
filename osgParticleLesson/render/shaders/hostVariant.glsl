// What follows from a ShaderVariant, for both stages.

#if !defined(OPAQUE) && !defined(HAZE) && !defined(MESHES) && !defined(MARKS) && !defined(WRITES_DEPTH) && !defined(OPL_DEPTH_ONLY) && !defined(OPL_FRAGMENT_HOOK)
#define FILTERS_EDGES
#else
#undef ONE_TRIANGLE_IF_SMALL // Only the filter cuts the triangle to shape.
#endif

uniform vec2 opl_ceilings; // The most that a flat light, and a colour, can be in the frame buffer.
uniform vec3 opl_depthRange;      // Its start and end, and -1 if nearer depths are greater, or else 1.
uniform vec3 opl_depthCurveInUse; // The logarithm's scale, its value at the far end, and where clip space's depth starts.

#if defined(SOFT) && !defined(OPL_DEPTH_ONLY)
uniform vec4 opl_sceneDepthArea; // The pixels that the scene's depth covers. There are none if there is no depth.
bool opl_hasSceneDepth() { return opl_sceneDepthArea.z > 0.0; }
#else
bool opl_hasSceneDepth() { return false; }
#endif

// From 0 at the eye to 1 at the far end, or the reverse.
float opl_logarithmicDepth(float w) {
    float depth = log2(max(1.0 + opl_depthCurveInUse.x * w, 1e-6)) / opl_depthCurveInUse.y;
    return opl_depthRange.z * (opl_depthRange.y - opl_depthRange.x) < 0.0 ? 1.0 - depth : depth;
}

// Colours are authored as a display shows them.
vec3 opl_toWorkingSpace(vec3 authored) {
#ifdef OPL_LINEAR_COLOR
    return mix(authored / 12.92, pow((max(authored, 0.0) + 0.055) / 1.055, vec3(2.4)), step(0.04045, authored));
#else
    return authored;
#endif
}
