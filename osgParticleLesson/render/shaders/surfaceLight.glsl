// What a volume's direct light gives at one texel. `place` is on its picture, as the maps are laid out too.
#if defined(VOLUME) && !defined(OPL_DEPTH_ONLY) && !defined(OPL_THERMAL)
uniform sampler2D opl_normalMap, opl_sixWayPositive, opl_sixWayNegative;

vec4 opl_sampleMap(sampler2D map, vec2 place, vec2 nextPlace) {
    vec4 own = opl_sampleImage(map, cell.xy, cell.xy + place * cellShape.xy);
#ifdef BLENDS_CELLS
    own = mix(own, opl_sampleImage(map, nextCell.xy, nextCell.xy + nextPlace * cellShape.xy), cellShape.z);
#endif
    return own;
}

// `relief` is the texel of a sprite that has one.
float opl_directShare(vec4 relief, bool hasRelief, vec2 place, vec2 nextPlace) {
    vec3 light = opl_towardsLight;
#ifdef SIX_WAY_MAPS
    // The maps' third channels are for light from behind, and from in front.
    vec3 along = vec3(light.xy, -light.z);
    vec3 sides = mix(opl_sampleMap(opl_sixWayNegative, place, nextPlace).rgb, opl_sampleMap(opl_sixWayPositive, place, nextPlace).rgb, step(0.0, along));
    return dot(sides, along * along) / max(dot(along, along), 1e-6);
#else
#if defined(NORMAL_MAP)
    vec2 slope = 2.0 * opl_sampleMap(opl_normalMap, place, nextPlace).rg - 1.0;
#elif defined(RIBBONS)
    vec2 slope = vec2(1.7 * (place.x - 0.5), 0.0);
#else
    vec2 slope = hasRelief ? 2.0 * relief.rg - 1.0 : 1.4 * (place - 0.5);
#ifdef OPL_RIBBON_RECORDS
    if (opl_isRibbon != 0) slope = vec2(1.7 * (place.x - 0.5), 0.0);
#endif
#endif
    float facing = dot(vec3(slope, sqrt(max(1.0 - dot(slope, slope), 0.0))), light);
    float thinness = 1.0 - relief.a * min(color.a, 1.0);
    return max(0.45 + 0.7 * facing, 0.0) * (hasRelief ? 0.4 + 0.6 * relief.b : 1.0) + opl_direct.a * (0.45 + 0.55 * thinness);
#endif
}
#endif
