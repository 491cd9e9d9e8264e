// Turns a depth that the host has stored for a pixel into metres along the view.
#if defined(SOFT)
uniform mat4 opl_storedToView; // From a pixel and its stored depth.

float opl_sceneDistance(float stored, vec2 pixel) {
#if defined(OPL_DEPTH_HOOK)
    return hookDistance(stored);
#elif defined(OPL_LOGARITHMIC_DEPTH)
    float depth = (stored - opl_depthRange.x) / (opl_depthRange.y - opl_depthRange.x);
    if (opl_logarithmicDepth(0.0) > 0.5) depth = 1.0 - depth;
    return (exp2(depth * opl_depthCurveInUse.y) - 1.0) / opl_depthCurveInUse.x;
#else
    vec4 point = opl_storedToView * vec4(pixel, stored, 1.0);
    return -point.z / point.w;
#endif
}
#endif
