// Fades a particle where it nears what is behind it.

#if defined(SOFT) && !defined(OPL_DEPTH_ONLY)
uniform sampler2D opl_sceneDepth;
uniform vec4 opl_sceneDepthArea; // The pixels that it covers. There are none if the host gives no depth.
uniform mat4 opl_storedToView;   // From a pixel and its stored depth.

float opl_sceneDistance(float stored) {
#if defined(OPL_DEPTH_HOOK)
    return hookDistance(stored);
#elif defined(OPL_LOGARITHMIC_DEPTH)
    float depth = (stored - opl_depthRange.x) / (opl_depthRange.y - opl_depthRange.x);
    if (opl_logarithmicDepth(0.0) > 0.5) depth = 1.0 - depth;
    return (exp2(depth * opl_depthCurveInUse.y) - 1.0) / opl_depthCurveInUse.x;
#else
    vec4 point = opl_storedToView * vec4(gl_FragCoord.xy, stored, 1.0);
    return -point.z / point.w;
#endif
}

float softening() {
    if (opl_sceneDepthArea.z <= 0.0 || opl_softness <= 0.0) return 1.0;
    float stored = textureLod(opl_sceneDepth, (gl_FragCoord.xy - opl_sceneDepthArea.xy) / opl_sceneDepthArea.zw, 0.0).r;

    // Where nothing was drawn the far plane may be just behind the particles, and must not fade them.
    bool isEmpty = opl_depthRange.z > 0.0 ? stored >= 1.0 : stored <= 0.0;
    return isEmpty ? 1.0 : clamp((opl_sceneDistance(stored) - viewDepth) / opl_softness, 0.0, 1.0);
}
#else
float softening() { return 1.0; }
#endif
