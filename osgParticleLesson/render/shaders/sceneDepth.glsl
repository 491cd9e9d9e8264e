// The scene's depth, as the host has stored it.
#if defined(SOFT) && !defined(OPL_DEPTH_ONLY)
uniform sampler2D opl_sceneDepth;

float opl_storedDepthAt(vec2 pixel) {
    vec2 inArea = clamp(pixel, opl_viewport.xy + 0.5, opl_viewport.xy + opl_viewport.zw - 0.5) - opl_sceneDepthArea.xy;
    return textureLod(opl_sceneDepth, inArea / opl_sceneDepthArea.zw, 0.0).r;
}

// Whether nothing was drawn there.
bool opl_isEmpty(float stored) { return opl_depthRange.z > 0.0 ? stored >= 1.0 : stored <= 0.0; }
#endif
