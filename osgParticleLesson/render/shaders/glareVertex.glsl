// Lays out the glare of a bright source, which is light that the eye or the lens scatters round it.
#ifdef OPL_GLARE
opl_Corner opl_glareCorner(float pixel) {
    opl_Corner corner = opl_noCorner;
#ifdef FILTERS_EDGES
    opl_pixelsAcross = 1e6;
#endif
    corner.right = vec3(opl_mirror.x, 0.0, 0.0);
    corner.up = vec3(0.0, opl_mirror.y, 0.0);
    opl_turn(corner);

    // Glare.cpp leaves the brightness in the axis. An eye that is used to daylight makes less of it.
    float day = min(dot(mix(opl_lightByNight, opl_lightInUse, opl_dayShare), vec3(0.3, 0.5, 0.2)), 1.0);
    float clear = max(opl_clearness(center), 1e-6);
    float radius = 0.5 * size.x / pixel, core = sqrt(radius * radius + 1.0);
    float peak = drawn[AXIS] * max(drawn[COLOR + 3], 0.0) * clear * radius * radius / (core * core * (1.0 + 40.0 * day * day));

    // A display cannot show that range. A source that is resolved shows by its own particles, and keeps a faint halo.
    peak *= inversesqrt(1.0 + peak) * (0.018 + 1.0 / ((1.0 + radius) * (1.0 + radius)));
    float reach = clamp(core * pow(peak / 0.002, 1.0 / 3.0), 3.0 * core, 5.0 * radius + OPL_GLARE_PIXELS);
    corner.color = vec4(VECTOR(COLOR), peak / clear);
    corner.shows = peak > 0.004 && isInSlice(center);
#if defined(OPL_THERMAL) || defined(OPL_DEPTH_ONLY)
    corner.shows = false;
#endif
    corner.coordinate = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
    corner.point = center + mat2x3(corner.right, corner.up) * (2.0 * corner.coordinate - 1.0) * (reach * pixel);
    opl_glareSpread = reach / core;

    vec4 clip = opl_projection * vec4(center, 1.0);
    opl_glareSource = vec4(opl_viewport.xy + (clip.xy / clip.w * vec2(0.5, 0.5 * opl_windowUp) + 0.5) * opl_viewport.zw, 0.7 * radius, -center.z);
    corner.shows = corner.shows && clip.w > 0.0 && all(greaterThanEqual(opl_withinDepthPlanes(vec4(center, 1.0)), vec2(0.0)));
    return corner;
}
#endif
