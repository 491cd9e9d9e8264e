// The share of a glare's peak at a place on its sprite. It falls with the cube of the distance, as scatter in the eye does.
#ifdef OPL_GLARE
float opl_glareAt(vec2 coordinate) {
    vec2 offset = (2.0 * coordinate - 1.0) * opl_glareSpread;
    float share = inversesqrt(1.0 + dot(offset, offset));
    share *= share * share;
#if defined(SOFT) && !defined(OPL_DEPTH_ONLY)
    // The scene may hide a part of the source.
    const int taps = 5;
    float hidden = 0.0;
    for (int tap = 0; tap < (opl_glareSpread > 0.0 && opl_hasSceneDepth() ? taps : 0); ++tap) {
        vec2 way = vec2(fract(0.4 * float(tap) + 0.1), 0.2 * float(tap) + 0.1) * 2.0 - 1.0;
        hidden += step(opl_gapAt(opl_glareSource.xy + way * opl_glareSource.z) + viewDepth, opl_glareSource.w);
    }
    share *= 1.0 - hidden / float(taps);
#endif
#ifdef OPL_LINEAR_COLOR
    share *= min(share * color.a, 1.0); // As a display's curve would darken it.
#endif
    return share;
}
#endif
