// ShaderText.cpp puts samplePicture() before this, which takes a cell's corner and layer, and a place on the picture.

#if defined(LAYERS) && !defined(CHOOSES_PICTURE)
#define SAMPLE(corner, place) samplePicture(corner, place)
#else
#define SAMPLE(corner, place) samplePicture(corner, corner.xy + place * cellShape.xy)
#endif

uniform sampler2D opl_motionMap;
uniform float opl_motionStrength;
uniform sampler2D opl_sceneColor;
uniform float opl_distortion;

// The share of the pixel that lies on the sprite. With this box filter, a small sprite's light is the same wherever it is.
float opl_edgeCoverage(vec2 coordinate) {
#ifdef FILTERS_EDGES
    vec2 across = dFdx(coordinate), up = dFdy(coordinate);
    vec2 pixels = inversesqrt(max(across * across + up * up, 1e-12));
    vec2 shares = clamp(min(min(coordinate, 1.0 - coordinate) * pixels + 0.5, pixels), 0.0, 1.0);
#if defined(RIBBONS)
    return shares.x;
#elif defined(OPL_RIBBON_RECORDS)
    return opl_isRibbon != 0 ? shares.x : mix(1.0, shares.x * shares.y, IS_SMALL);
#else
    return mix(1.0, shares.x * shares.y, IS_SMALL);
#endif
#else
    return 1.0;
#endif
}

// A display would clip each channel by itself, which turns flame a flat yellow, and olive behind smoke. This keeps the
// order of the channels instead, and goes through yellow towards white.
vec3 opl_fitColor(vec3 light) {
    float excess = max(max(light.r, max(light.g, light.b)) / opl_ceilings.y, 1.0);
    vec3 hue = max(light, 0.0) / excess;
    vec3 raised = (hue * (0.6 + 0.4 * hue) + 0.022 * (excess - 1.0)) * (2.0 * (excess - 1.0));
    return (light / excess + raised) / (1.0 + raised);
}

void main() {
#ifdef POINTS
    // gl_PointCoord needs a mode in compatibility profiles that is an error in core ones.
    vec2 spriteCoordinate = (gl_FragCoord.xy - window.xy) / window.zw + 0.5;
#elif defined(RIBBONS) || defined(OPL_RIBBON_RECORDS)
    vec2 spriteCoordinate = vec2(opl_passedCoordinate.x / opl_passedCoordinate.z + 0.5, opl_passedCoordinate.y);
#else
    vec2 spriteCoordinate = opl_passedCoordinate;
#endif
    float opl_coverage = opl_edgeCoverage(spriteCoordinate);
    vec2 opl_place = spriteCoordinate, opl_nextPlace = spriteCoordinate;
#ifdef OPL_EROSION
    vec4 opl_noise = opl_grainAt(spriteCoordinate);
    opl_place += opl_noise.xy * clamp(4.0 - 8.0 * max(abs(opl_place.x - 0.5), abs(opl_place.y - 0.5)), 0.0, 1.0);
    opl_nextPlace = opl_place;
#endif
#ifdef MOTION_MAP
    // Both cells are moved to where their texels are at this moment between them.
#define MOTION(corner) (2.0 * opl_sampleImage(opl_motionMap, corner.xy, corner.xy + spriteCoordinate * cellShape.xy).rg - 1.0) * opl_motionStrength
    opl_place -= MOTION(cell) * cellShape.z;
    opl_nextPlace += MOTION(nextCell) * (1.0 - cellShape.z);
#endif
#if defined(BLENDS_CELLS)
    vec4 texel = mix(SAMPLE(cell, opl_place), SAMPLE(nextCell, opl_nextPlace), cellShape.z);
#else
    vec4 texel = SAMPLE(cell, opl_place);
#endif
    vec4 opl_stored = texel;
#if defined(PREMULTIPLIED_IMAGES) && defined(CHOOSES_PICTURE)
    if (opl_picture >= 0) texel.rgb /= max(texel.a, 1e-6);
#elif defined(PREMULTIPLIED_IMAGES)
    texel.rgb /= max(texel.a, 1e-6);
#endif
#ifdef HAS_RELIEF
    texel.rgb = mix(texel.rgb, vec3(texel.b + 0.5 * dot(2.0 * texel.rg - 1.0, skyward.xy)), skyward.z);
#endif
#ifdef OPL_EROSION
    // What shines by itself is hotter where it is denser.
    texel.rgb *= exp(vec3(0.17, 0.25, 0.38) * (opl_grain.w * (opl_noise.w - 0.1 * opl_noise.z * opl_noise.z)));
#endif
#ifdef OPL_TUBES
    vec3 opl_tube = opl_marchTube();
    bool opl_isTube = opl_tubePoint.w > 0.0;
    if (opl_isTube) {
        texel = vec4(opl_tube.yyy, 1.0);
        opl_coverage = 1.0;
    }
#endif
#ifdef OPL_THERMAL
    texel.a *= mix(1.0, min(max(texel.r, max(texel.g, texel.b)), 1.0), color.g);
    vec3 shade = vec3(color.r);
#else
    texel.rgb = opl_toWorkingSpace(texel.rgb);
    vec3 shade = color.rgb * texel.rgb + haze.rgb;
#if defined(VOLUME) && !defined(OPL_DEPTH_ONLY)
#ifdef HAS_RELIEF
    bool opl_hasRelief = skyward.z > 0.5;
#else
    const bool opl_hasRelief = false;
#endif
    vec3 opl_share = (opl_hasRelief ? vec3(1.0) : texel.rgb) * opl_directShare(opl_stored, opl_hasRelief, opl_place, opl_nextPlace);
#ifdef OPL_TUBES
    if (opl_isTube) opl_share = opl_tube.zzz;
#endif
    shade += opl_direct.rgb * opl_share;
#endif
#endif
#if defined(OPL_SKY_HAZE) && (defined(PREMULTIPLIED) || defined(OPAQUE))
    shade = opl_throughSkyHaze(shade, opl_skyHaze, haze.a);
#endif
    float alpha = color.a * texel.a;
    float opl_mostAlpha = haze.a > 0.0 ? 1.0 : 1e30;
#ifdef OPL_EROSION
    if (opl_noise.z > 0.0) alpha = opl_erode(alpha, opl_noise);
#endif
#ifdef OPL_GLARE
    if (opl_glareSpread > 0.0) alpha *= opl_glareAt(spriteCoordinate);
#endif
#ifdef OPL_TUBES
    if (opl_isTube) {
        alpha = opl_tube.x;
        opl_mostAlpha = 1e30;
    }
#endif

#if defined(OPL_DEPTH_ONLY) && (defined(WRITES_DEPTH) || defined(VOLUME)) && !defined(OPAQUE)
    // A shadow map has no alpha, so the particle covers that share of its texels.
    if (alpha * haze.a <= fract(dot(gl_FragCoord.xy, vec2(0.75487767, 0.56984029)) + opl_ditherOffset)) discard;
#endif
#ifdef OPL_FRAGMENT_DEPTH
    gl_FragDepth = mix(opl_depthRange.x, opl_depthRange.y, opl_logarithmicDepth(1.0 / gl_FragCoord.w));
#ifdef OPL_GLARE
    if (opl_glareSpread > 0.0 && opl_hasSceneDepth()) gl_FragDepth = gl_FragCoord.z;
#endif
#endif
#if defined(OPAQUE)
    if (alpha < 0.5) discard;
    fragment = vec4(opl_fitColor(shade), 1.0);
#elif defined(HAZE)
    // A sprite's relief, or an image's red and green, is the slope of the air that the picture is seen through.
    alpha = min(alpha, 1.0) * softening();
#if defined(HAS_RELIEF)
    vec2 slope = 2.0 * opl_stored.rg - 1.0;
#elif !defined(LAYERS)
    vec2 slope = 2.0 * opl_stored.rg / max(opl_stored.a, 1e-6) - 1.0;
#else
    vec2 slope = 2.0 * spriteCoordinate - 1.0;
#endif
    vec2 seen = gl_FragCoord.xy + mat2(opl_sides) * slope * (opl_distortion * alpha);
    seen = clamp(seen, opl_viewport.xy + 0.5, opl_viewport.xy + opl_viewport.zw - 0.5);
    if (!opl_isClearAt(seen)) discard;
    fragment = vec4(texture(opl_sceneColor, seen / vec2(textureSize(opl_sceneColor, 0))).rgb, 1.0) * min(6.0 * alpha, 1.0);
#elif defined(PREMULTIPLIED)
    alpha = min(alpha, opl_mostAlpha) * softening();
    fragment = vec4(opl_fitColor(shade * alpha), haze.a * alpha);

    // On a display, what outshines white hides enough of what is behind it that its layers never clip a second channel.
    float opl_most = max(fragment.r, max(fragment.g, fragment.b));
    float opl_middle = dot(fragment.rgb, vec3(1.0)) - opl_most - min(fragment.r, min(fragment.g, fragment.b));
    if (opl_ceilings.y == 1.0) fragment.a += max(min(1.15 * opl_middle, opl_most) - alpha, 0.0) * min(4.0 * haze.a, 1.0);
    fragment *= opl_coverage;
#elif defined(FOG_TO_BLACK)
    fragment = vec4(shade * (softening() * opl_coverage), alpha);
#elif defined(FOG_TO_WHITE)
    fragment = vec4(mix(vec3(1.0), shade, softening() * opl_coverage), alpha);
#else
    fragment = vec4(shade, alpha * softening() * opl_coverage);
#endif
#ifdef OPL_FRAGMENT_HOOK
    vec3 albedo = opl_albedoAndGlow.rgb * texel.rgb;
    opl_surface = opl_Surface(opl_position, normalize(opl_normal), opl_velocity, albedo, albedo * opl_albedoAndGlow.a,
                              min(alpha, 1.0), spriteCoordinate, opl_temperature);
    hookFragment(fragment);
#endif
}
