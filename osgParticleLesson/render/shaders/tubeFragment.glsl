// Marches a pixel's ray through one link of a tube. Links are cut apart by planes that they share, so their optical depths add
// up to that of the whole tube from any side. Places are along the link's axes, from its first end.
#ifdef OPL_TUBES

// Narrows a range of the ray to where `start + rate * t` is positive.
void opl_keepAbove(float start, float rate, inout vec2 range) {
    float crossing = -start / (abs(rate) < 1e-12 ? 1e-12 : rate);
    if (rate > -1e-12) range.x = max(range.x, crossing);
    else range.y = min(range.y, crossing);
}

// Narrows it to a cylinder round the axis.
void opl_keepWithin(float radius, vec2 from, vec2 way, inout vec2 range) {
    float squared = max(dot(way, way), 1e-10);
    float middle = -dot(from, way) / squared;
    vec2 closest = from + way * middle;
    float reach = sqrt(max(radius * radius - dot(closest, closest), 0.0) / squared);
    range = vec2(max(range.x, middle - reach), min(range.y, middle + reach));
}

// The density of a smooth tube of radius 1, whose integral along a diameter is 1. sight/TubeLink.cpp agrees.
float opl_profile(float radius) {
    float inside = max(1.0 - radius * radius, 0.0);
    return 0.9375 * inside * inside;
}

// The part of the pixel's ray, from opl_tubePoint, that the camera shows.
vec2 opl_rangeInView() {
    bool isPerspective = opl_projection[2][3] != 0.0;
    vec2 onScreen = ((gl_FragCoord.xy - opl_viewport.xy) / opl_viewport.zw * 2.0 - 1.0) * vec2(1.0, opl_windowUp);
    vec4 point = vec4(opl_unproject(onScreen, -viewDepth), 1.0);
    vec4 way = vec4(isPerspective ? normalize(point.xyz) : vec3(0.0, 0.0, -1.0), 0.0);
    vec2 range = vec2(isPerspective ? -length(point.xyz) : -1e30, 1e30);
#ifndef OPL_DEPTH_ONLY
    if (opl_hasSceneDepth()) range.y = min(opl_gapBehind(), 1e20) / -way.z;
#endif
    for (int plane = 0; plane < 2; ++plane) opl_keepAbove(opl_withinDepthPlanes(point)[plane], opl_withinDepthPlanes(way)[plane], range);
#ifdef OPL_CLIP_PLANES
    for (int plane = 0; plane < 8; ++plane) opl_keepAbove(dot(opl_clipPlanes[plane], point) + 1e-6, dot(opl_clipPlanes[plane], way), range);
#endif
    return range;
}

// Returns the alpha, and the factors for the light from all sides and from one direction.
vec3 opl_marchTube() {
    vec3 from = opl_tubePoint.xyz, way = normalize(opl_tubeSight);
    float span = opl_tubePoint.w, swell = 1.0 + 0.5 * max(opl_tubeShapes[0].x, opl_tubeShapes[1].x);
    vec2 caps = vec2(opl_tubeShapes[0].w, opl_tubeShapes[1].w), beyond = caps * swell * opl_tubeSizes.xy;
    vec2 range = opl_rangeInView();
    opl_keepAbove(from.z + beyond.x - dot(opl_tubeSlopes.xy, from.xy), way.z - dot(opl_tubeSlopes.xy, way.xy), range);
    opl_keepAbove(span + beyond.y - from.z + dot(opl_tubeSlopes.zw, from.xy), dot(opl_tubeSlopes.zw, way.xy) - way.z, range);
    opl_keepWithin(swell * max(opl_tubeSizes.x, opl_tubeSizes.y), from.xy, way.xy, range);
    vec2 alongs = clamp((from.z + way.z * range) / span, 0.0, 1.0), radii = mix(opl_tubeSizes.xx, opl_tubeSizes.yy, alongs);
    opl_keepWithin(swell * max(radii.x, radii.y), from.xy, way.xy, range);
    if (span == 0.0) range = vec2(0.0);

    // End-on, the steps are too long for the finer billows. Dither hides the rings that the rest would make.
    const int mostSteps = 24;
    float width = 0.5 * (radii.x + radii.y) * (1.0 - mix(opl_tubeShapes[0].y, opl_tubeShapes[1].y, 0.5 * (alongs.x + alongs.y)));
    float stride = max(0.22 * width, (range.y - range.x) / float(mostSteps));
    float dither = (fract(dot(gl_FragCoord.xy, vec2(0.75487767, 0.56984029))) - 0.5) * clamp(2.0 * stride / width - 0.6, 0.0, 1.0);
    float pixel = 2.0 / abs(opl_projection[1][1] * opl_viewport.w) * (opl_projection[2][3] != 0.0 ? length(opl_tubeSight) + range.x : 1.0);

    // The octaves of noise are fixed in the smoke. As the tube widens, the finest fades out and a coarser one fades in.
    mat3 toLink = mat3(opl_tubeMaterial);
    float materialScale = length(vec3(toLink[0].x, toLink[1].x, toLink[2].x));
    float level = log2(1.7 * width * materialScale), blend = fract(level), frequency = exp2(-floor(level) - 1.0);
    vec4 resolved = clamp(vec4(0.4, 0.2, 0.1, 0.05) / (frequency * materialScale * max(pixel, 0.1 * stride)) - 1.0, 0.0, 1.0);
    vec4 heights = mix(vec4(0.0, 1.0, 0.5, 0.25), vec4(1.0, 0.5, 0.25, 0.0), blend) * resolved;
    vec4 swelling = mix(vec4(0.2, 0.3, 0.9, 1.4), vec4(0.3, 0.9, 1.4, 1.4), blend);
    vec4 slopes = heights * vec4(1.0, 2.0, 4.0, 8.0) * (frequency * width);

    float covering = haze.a, depth = 0.0;
    vec3 sums = vec3(0.0);
    for (int count = 0; count < mostSteps && range.x + stride * float(count) < range.y && depth * covering < 6.0; ++count) {
        float start = range.x + stride * float(count), covered = min(stride, range.y - start);
        vec3 point = from + way * (start + (0.5 + dither) * covered);
        float along = clamp(point.z / span, 0.0, 1.0);
        vec2 sizes = mix(opl_tubeSizes.xz, opl_tubeSizes.yw, along);
        vec3 shape = mix(opl_tubeShapes[0].xyz, opl_tubeShapes[1].xyz, along);
        vec3 material = vec4(point, 1.0) * opl_tubeMaterial * frequency;
        mat4 noise = mat4(opl_billowsAt(material), opl_billowsAt(2.0 * material), opl_billowsAt(4.0 * material), opl_billowsAt(8.0 * material));

        // The coarsest billows mostly bend it, since they would otherwise pinch it into beads.
        float bulge = (noise * (heights * swelling)).w;
        vec2 bend = clamp(0.3 * (toLink * (noise * (heights * (1.0 - swelling))).yzx).xy / materialScale, -0.14, 0.14) * shape.x;

        // A split tube is two, each with half of the smoke.
        float lobe = 1.0 - shape.y, inCap = min(point.z, 0.0) * caps.x + max(point.z - span, 0.0) * caps.y;
        vec3 across = vec3(point.xy, inCap) / (sizes.x * lobe) + vec3(bend, 0.0), apart = vec3(shape.y / lobe, 0.0, 0.0);
        vec2 distances = max(vec2(length(across - apart), length(across + apart)) - shape.x * clamp(bulge, -0.35, 0.3), 0.0);
        vec2 lobes = vec2(opl_profile(distances.x), opl_profile(distances.y));
        float density = 0.5 * (lobes.x + lobes.y) / (lobe * lobe) * (1.0 + shape.z * clamp(4.0 * bulge, -1.0, 1.0)) * sizes.y * color.a;
        float own = density * covered / sizes.x;
        float weight = exp(-covering * depth) * own / (1.0 + covering * own * (0.5 + covering * own / 12.0));
        depth += own;

        // Thin smoke is lit alike throughout. In thick smoke, the side of each billow that faces the light is the brighter.
        float thick = 1.0 - exp(-0.6 * covering * sizes.y);
        vec3 outwards = across - apart * ((lobes.x - lobes.y) / (lobes.x + lobes.y + 1e-6)) - 0.45 * shape.x * (toLink * (noise * slopes).xyz);
        outwards *= inversesqrt(dot(outwards, outwards) + 0.15);
        vec2 light = vec2(1.0 + thick * (0.12 * outwards.y + 0.6 * shape.x * bulge), 0.0);
#if defined(VOLUME) && !defined(OPL_DEPTH_ONLY) && !defined(OPL_THERMAL)
        light.y = mix(0.55, max(0.34 + 0.42 * dot(outwards, opl_towardsLight), 0.0), thick) + 0.8 * opl_direct.a * (1.0 - 0.7 * thick * min(depth, 1.0));
#endif
        sums += weight * vec3(1.0, light * (1.0 - 0.35 * thick * max(lobes.x, lobes.y)));
    }
    return vec3(covering > 1e-3 ? (1.0 - exp(-covering * depth)) / covering : depth, sums.yz / max(sums.x, 1e-20));
}
#endif
