// Finds the surface that a pixel shows, and paints the mark on it. ShaderText.cpp puts samplePicture() before this.

// The point of a line of sight at a distance along the view.
vec3 opl_pointAt(vec3 onLine, float depth) { return vec3(opl_projection[2][3] == 0.0 ? onLine.xy : onLine.xy * (depth / -onLine.z), -depth); }

// The normal of the mark's own plane, of such a length that it measures heights along the axis.
vec3 opl_heightGradient() { return opl_axis.xyz - opl_along.xyz * opl_axis.w; }

// The distance along the view at which a line of sight meets that plane.
float opl_planeDistance(vec3 onLine) {
    vec3 gradient = opl_heightGradient(), atEye = opl_pointAt(onLine, 0.0);
    float closing = dot(opl_pointAt(onLine, 1.0) - atEye, gradient);
    return dot(opl_start.xyz - atEye, gradient) / (abs(closing) > 1e-9 ? closing : 1e-9);
}

// From afar a stored depth is coarse. So the surface is taken as near to the mark's plane as the error allows, which is
// the same in every frame.
vec3 opl_surfaceAt(vec3 onLine, vec2 pixel, float error) {
    float stored = opl_storedDepthAt(pixel);
    float depth = opl_isEmpty(stored) ? 1e12 : opl_sceneDistance(stored, pixel);
    return opl_pointAt(onLine, clamp(opl_planeDistance(onLine), depth - error, depth + error));
}

// How the surface goes on from pixel to pixel. At a crease or a silhouette, it is the side whose next two pixels line up with this one.
vec3 opl_tangent(vec3 point, vec3 lineChange, vec2 pixels, float error) {
    float count = pixels.x + pixels.y;
    vec3 after = opl_surfaceAt(opl_onQuad + lineChange * count, gl_FragCoord.xy + pixels, error) - point;
    vec3 before = point - opl_surfaceAt(opl_onQuad - lineChange * count, gl_FragCoord.xy - pixels, error);
    bool hasAfter = all(lessThan(gl_FragCoord.xy + pixels, opl_viewport.xy + opl_viewport.zw));
    bool hasBefore = all(greaterThan(gl_FragCoord.xy - pixels, opl_viewport.xy));
    bool takesAfter = abs(after.z) < abs(before.z);
    if (dot(unitOr(after, before), unitOr(before, after)) < 0.98) {
        vec3 beyond = opl_surfaceAt(opl_onQuad + lineChange * 2.0 * count, gl_FragCoord.xy + 2.0 * pixels, error) - point - after;
        vec3 behind = point - before - opl_surfaceAt(opl_onQuad - lineChange * 2.0 * count, gl_FragCoord.xy - 2.0 * pixels, error);
        float lead = dot(unitOr(after, beyond), unitOr(beyond, after)) - dot(unitOr(before, behind), unitOr(behind, before));
        if (abs(lead) > 1e-3) takesAfter = lead > 0.0;
    }
    return (hasAfter && (takesAfter || !hasBefore) ? after : before) / count;
}

// The part of 0 to 1 that a box filter of that width covers, as its start and its end.
vec2 opl_covered(float place, float width) { return clamp(place + vec2(-0.5, 0.5) * width, 0.0, 1.0); }

vec4 opl_sampleCells(vec2 place, vec2 across, vec2 up) {
    across *= cellShape.xy;
    up *= cellShape.xy;
    vec4 texel = samplePicture(cell, cell.xy + place * cellShape.xy, across, up);
#ifdef BLENDS_CELLS
    texel = mix(texel, samplePicture(nextCell, nextCell.xy + place * cellShape.xy, across, up), cellShape.z);
#endif
    return texel;
}

// Marks are mostly seen at a low angle, where a mipmap alone would blur them away. So it takes taps along the longer gradient.
vec4 opl_sampleMark(vec2 place, vec2 across, vec2 up) {
    vec2 longer = dot(across, across) > dot(up, up) ? across : up, shorter = across + up - longer;
    float taps = clamp(floor(length(longer) / max(length(shorter), 1.0 / 256.0)), 1.0, 6.0);
    vec4 sum = vec4(0.0);
    for (float tap = 0.5; tap < taps; ++tap)
        sum += opl_sampleCells(clamp(place + longer * (tap / taps - 0.5), 0.004, 0.996), longer / taps, shorter);
    vec4 texel = sum / taps;
    if (opl_picture >= 0) texel.rgb /= max(texel.a, 1e-6);
    if ((opl_traits & opl_hasRelief) != 0) texel.rgb = texel.bbb;
    return texel;
}

void main() {
    vec3 lineAcross = dFdx(opl_onQuad), lineUp = dFdy(opl_onQuad);
    vec3 gradient = opl_heightGradient();
    vec3 point, across, up, normal = opl_axis.xyz;
    float touches = 1.0;
    if (opl_projects) {
        float stored = opl_storedDepthAt(gl_FragCoord.xy);
        if (opl_isEmpty(stored)) discard;
        float depth = opl_sceneDistance(stored, gl_FragCoord.xy);
        float error = abs(opl_sceneDistance(stored - 2.0 * opl_depthQuantum - 4e-7 * stored, gl_FragCoord.xy) - depth);
        point = opl_pointAt(opl_onQuad, clamp(opl_planeDistance(opl_onQuad), depth - error, depth + error));
        float pixel = pixelAt(point), height = abs(dot(point - opl_start.xyz, gradient));
        if (height >= opl_start.w + 4.5 * pixel) discard;

        // The host's depth texture may be coarser than the view.
        vec2 pixels = ceil(opl_sceneDepthArea.zw / vec2(textureSize(opl_sceneDepth, 0)) - 0.01);
        across = opl_tangent(point, lineAcross, vec2(pixels.x, 0.0), error);
        up = opl_tangent(point, lineUp, vec2(0.0, pixels.y), error);
        vec3 found = unitOr(cross(across, up), normal);
        found *= sign(dot(found, towardsEye(point)));

        // A slope that is mostly the depth's error says nothing.
        float trust = 1.0 - smoothstep(0.1, 0.4, error * abs(dot(found, towardsEye(point))) / pixel);
        float slope = acos(clamp(dot(found, normal), -1.0, 1.0));
        normal = unitOr(mix(normal, found, trust), normal);
        float reach = opl_start.w + 0.5 * pixel + min(0.5 * (abs(dot(across, gradient)) + abs(dot(up, gradient))), 4.0 * pixel);
        touches = (1.0 - smoothstep(0.8 * reach, reach, height)) *
                  (1.0 - trust * smoothstep(0.85 * opl_firstPlane.w, opl_firstPlane.w + 0.02, slope));
    } else {
        point = opl_pointAt(opl_onQuad, opl_planeDistance(opl_onQuad));
        across = dFdx(point);
        up = dFdy(point);
    }

    // Links that meet divide a pixel between them by the same plane, so they leave no seam.
    vec3 fromStart = point - opl_start.xyz, side = cross(opl_along.xyz, opl_axis.xyz) * opl_shading.w;
    vec3 way = (opl_along.xyz + opl_axis.xyz * opl_axis.w) * opl_along.w;
    vec2 inside = vec2(dot(fromStart, opl_firstPlane.xyz), dot(way - fromStart, opl_lastPlane.xyz));
    mat2x3 planes = mat2x3(opl_firstPlane.xyz, opl_lastPlane.xyz);
    vec2 edges = clamp(inside / max(abs(across * planes) + abs(up * planes), 1e-9) + 0.5, 0.0, 1.0);
    float lengthwise = edges.x + edges.y - 1.0;
    float span = max(inside.x + inside.y, 1e-3 * opl_along.w);
    vec2 alongChange = vec2(dot(across, opl_along.xyz), dot(up, opl_along.xyz)) / span;
    float alongWidth = max(abs(alongChange.x) + abs(alongChange.y), 1e-5);
    vec2 alongCovered = opl_covered(inside.x / span, alongWidth);
    float share = 0.5 * (alongCovered.x + alongCovered.y);
    float width = max(mix(opl_ends.x, opl_ends.y, share), 1e-9);
    vec2 sideChange = vec2(dot(across, side), dot(up, side)) / width;
    float sideWidth = max(abs(sideChange.x) + abs(sideChange.y), 1e-3);
    vec2 sideCovered = opl_covered(dot(fromStart, side) / width + 0.5, sideWidth);
    float crosswise = (sideCovered.y - sideCovered.x) / sideWidth;
    if (min(min(lengthwise, crosswise), touches) <= 0.0) discard;

    vec2 spriteCoordinate = vec2(0.5 * (sideCovered.x + sideCovered.y), mix(opl_ends.z, opl_ends.w, share));
    sideChange *= crosswise;
    alongChange *= (opl_ends.w - opl_ends.z) * (alongCovered.y - alongCovered.x) / alongWidth;
    vec4 texel = opl_sampleMark(spriteCoordinate, vec2(sideChange.x, alongChange.x), vec2(sideChange.y, alongChange.y));
    vec4 own = mix(opl_firstColor, opl_lastColor, share);
    float cover = 1.0 - opl_shading.x;
#ifdef OPL_THERMAL
    vec3 albedo = vec3(own.r), shade = albedo;
    cover = 1.0;
#else
    vec3 albedo = own.rgb * opl_toWorkingSpace(texel.rgb);
    vec3 lit = min(albedo * opl_lightOn(point, normal, opl_lastPlane.w), opl_ceilings.x);
    vec3 shade = mix(opl_fogColorInUse * cover, mix(albedo, lit, opl_shading.y), opl_clearness(point));
#ifdef OPL_SKY_HAZE
    shade = opl_throughSkyHaze(shade, opl_skyHazeAt(point), cover);
#endif
#endif
    float alpha = (cover > 0.0 ? min(own.a * texel.a, 1.0) : own.a * texel.a) * crosswise * touches;
    alpha = (opl_traits & opl_isLink) != 0 && cover > 0.0 ? 1.0 - pow(1.0 - 0.999 * alpha, lengthwise) : alpha * lengthwise;
    fragment = vec4(shade, cover) * alpha;
#ifdef OPL_FRAGMENT_DEPTH
    gl_FragDepth = mix(opl_depthRange.x, opl_depthRange.y, opl_logarithmicDepth(1.0 / gl_FragCoord.w));
#endif
#ifdef OPL_FRAGMENT_HOOK
    opl_surface = opl_Surface(point, normal, vec3(0.0), albedo, albedo * opl_shading.x, min(alpha, 1.0), spriteCoordinate, opl_shading.z);
    hookFragment(fragment);
#endif
}
