// What follows from a ShaderVariant, for both stages.

#if !defined(OPAQUE) && !defined(HAZE) && !defined(MESHES) && !defined(MARKS) && !defined(WRITES_DEPTH) && !defined(OPL_DEPTH_ONLY) && !defined(OPL_FRAGMENT_HOOK)
#define FILTERS_EDGES
#else
#undef ONE_TRIANGLE_IF_SMALL // Only the filter cuts the triangle to shape.
#endif

uniform float opl_windowUp; // It is -1 if clip space's Y runs down the window.
uniform vec4 opl_clipPlanes[8]; // In view space.
uniform vec2 opl_ceilings; // The most that a flat light, and a colour, can be in the frame buffer.
uniform vec3 opl_depthRange;      // Its start and end, and -1 if nearer depths are greater, or else 1.
uniform vec3 opl_depthCurveInUse; // The logarithm's scale, its value at the far end, and where clip space's depth starts.

#if defined(SOFT) && !defined(OPL_DEPTH_ONLY)
uniform vec4 opl_sceneDepthArea; // The pixels that the scene's depth covers. There are none if there is no depth.
bool opl_hasSceneDepth() { return opl_sceneDepthArea.z > 0.0; }
#else
bool opl_hasSceneDepth() { return false; }
#endif

#if defined(OPL_TUBES) || defined(OPL_GLARE)
// How far a point or a direction of the view is within the two planes that limit depth, which may be oblique.
vec2 opl_withinDepthPlanes(vec4 point) {
#if defined(OPL_LOGARITHMIC_DEPTH) || defined(OPL_CLAMPS_DEPTH)
    return point.ww;
#else
    vec4 clip = opl_projection * point;
    return vec2(clip.z - opl_depthCurveInUse.z * clip.w, clip.w - clip.z);
#endif
}

// The point of the view that has that Z, at a place on the screen from -1 to 1.
vec3 opl_unproject(vec2 place, float z) {
    vec4 rest = opl_projection * vec4(0.0, 0.0, z, 1.0);
    return vec3(inverse(mat2(opl_projection)) * (place * rest.w - rest.xy), z);
}
#endif

bool opl_isDepthReversed() { return opl_depthRange.z * (opl_depthRange.y - opl_depthRange.x) < 0.0; }

// From 0 at the eye to 1 at the far end, or the reverse.
float opl_logarithmicDepth(float w) {
    float depth = log2(max(1.0 + opl_depthCurveInUse.x * w, 1e-6)) / opl_depthCurveInUse.y;
    return opl_isDepthReversed() ? 1.0 - depth : depth;
}

// Colours are authored as a display shows them.
vec3 opl_toWorkingSpace(vec3 authored) {
#ifdef OPL_LINEAR_COLOR
    return mix(authored / 12.92, pow((max(authored, 0.0) + 0.055) / 1.055, vec3(2.4)), step(0.04045, authored));
#else
    return authored;
#endif
}
