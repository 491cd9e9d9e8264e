// What a particle reads of the scene's depth.

#if defined(SOFT) && !defined(OPL_DEPTH_ONLY)
// The metres from the particle to what is behind it at a pixel. It is negative where that is in front.
float opl_gapAt(vec2 pixel) {
    float stored = opl_storedDepthAt(pixel);

    // Where nothing was drawn the far plane may be just behind the particles, and must not fade them.
    return opl_isEmpty(stored) ? 1e30 : opl_sceneDistance(stored, pixel) - viewDepth;
}

// The same for the samples of this fragment that show.
float opl_gapBehind() {
    float gap = opl_gapAt(gl_FragCoord.xy);
#ifdef OPL_MULTISAMPLED
    // That sample is hidden, so those that show are on another surface, which a neighbour has.
    if (gap < 0.0) {
        gap = max(max(opl_gapAt(gl_FragCoord.xy + 1.0), opl_gapAt(gl_FragCoord.xy - 1.0)),
                  max(opl_gapAt(gl_FragCoord.xy + vec2(1.0, -1.0)), opl_gapAt(gl_FragCoord.xy + vec2(-1.0, 1.0))));
        gap = abs(gap);
    }
#endif
    return gap;
}

// Fades a particle where it nears what is behind it.
float softening() { return opl_hasSceneDepth() && opl_softness > 0.0 ? clamp(opl_gapBehind() / opl_softness, 0.0, 1.0) : 1.0; }

// Whether all that a filter reads round a place in the window is behind the particle.
bool opl_isClearAt(vec2 pixel) {
    if (!opl_hasSceneDepth()) return true;
#ifdef OPL_MULTISAMPLED
    const float reach = 1.5;
#else
    const float reach = 0.499;
#endif
    return min(min(opl_gapAt(pixel + reach), opl_gapAt(pixel - reach)),
               min(opl_gapAt(pixel + vec2(reach, -reach)), opl_gapAt(pixel + vec2(-reach, reach)))) > 0.0;
}
#else
float softening() { return 1.0; }
bool opl_isClearAt(vec2 pixel) { return true; }
#endif
