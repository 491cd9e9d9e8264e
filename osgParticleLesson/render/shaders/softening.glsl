// Fades a particle where it nears what is behind it.

#if defined(SOFT) && !defined(OPL_DEPTH_ONLY)
uniform sampler2D opl_sceneDepth;
uniform vec4 opl_sceneDepthArea; // The pixels that it covers. There are none if the host gives no depth.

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
