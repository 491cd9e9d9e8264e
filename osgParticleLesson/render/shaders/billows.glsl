// The noise of textures/BillowNoise.h.
#if defined(OPL_TUBES) || defined(OPL_EROSION)
uniform sampler3D opl_billows;

// Its gradient, and its value, whose mean is 0. A billow is about one unit wide.
vec4 opl_billowsAt(vec3 place) { return (textureLod(opl_billows, place * 0.25, 0.0) - 128.0 / 255.0) * vec4(4.0, 4.0, 4.0, 1.0); }
#endif

#ifdef OPL_EROSION
// Two octaves of it on a sprite, as far as pixels resolve them: a shift of its picture, their standard deviation, and their value.
vec4 opl_grainAt(vec2 coordinate) {
    vec2 place = coordinate * opl_grain.y;
    float perPixel = max(length(dFdx(place)), length(dFdy(place)));
    vec2 weights = clamp(vec2(1.6, 1.1) - vec2(3.0, 5.0) * perPixel, 0.0, 1.0) * vec2(0.85, 0.5) * opl_grain.x;

    // An oblique slice does not repeat within a sprite. The phase moves it by whole periods, so an animation loops.
    vec3 point = mat2x3(2.0, 3.0, 6.0, 3.0, -6.0, 2.0) * place / 7.0 + vec3(4.0, 0.0, -4.0) * opl_grain.z;
    vec4 coarse = opl_billowsAt(point);
    vec4 noise = coarse * weights.x + opl_billowsAt(3.0 * point.yzx + 0.6 * coarse.zxy) * weights.y;

    // Smoke is left in clumps. Flame burns in sheets, so it is left in the gaps between them.
    return vec4(noise.xy * ((0.08 + 0.1 * opl_grain.w) / opl_grain.y), length(weights), noise.w / 0.2 * (1.0 - 2.0 * opl_grain.w));
}

// Spreads an opacity by the grain, with about the same mean. As it falls, only the tops of the billows are left.
float opl_erode(float opacity, vec4 grain) {
    const float contrast = 2.2;
    float kept = clamp(opacity, 1e-5, 0.999);
    float odds = sqrt(1.0 + 0.39 * contrast * contrast * grain.z * grain.z) * log(kept / (1.0 - kept)) + contrast * grain.w;
    return opacity * (1.0 / kept) / (1.0 + exp(-odds));
}
#endif
