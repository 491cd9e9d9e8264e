// The two passes of Reduction.cpp. opl_viewport is the host's.
uniform sampler2D opl_fullDepth;
uniform vec2 opl_reducedSize;

#ifndef BLENDS_IN
// Texels take the nearest and the farthest of their pixels' depths in turn, so that both sides of an edge have some.
void main() {
    vec2 block = opl_viewport.zw / opl_reducedSize;
    vec2 middle = opl_viewport.xy + gl_FragCoord.xy * block;
    vec2 reach = 0.5 * block - 0.49;
    vec4 depths;
    for (int corner = 0; corner < 4; ++corner)
        depths[corner] = texelFetch(opl_fullDepth, ivec2(middle + reach * (2.0 * vec2(corner & 1, corner >> 1) - 1.0)), 0).r;
    bool takesLeast = ((int(gl_FragCoord.x) + int(gl_FragCoord.y)) & 1) == 0;
    vec2 pair = takesLeast ? min(depths.xy, depths.zw) : max(depths.xy, depths.zw);
    gl_FragDepth = takesLeast ? min(pair.x, pair.y) : max(pair.x, pair.y);
    fragment = vec4(gl_FragDepth);
}
#else
uniform sampler2D opl_reducedDepth;
uniform sampler2D opl_reducedColor;

#ifdef OPL_MULTISAMPLED
uniform bool opl_takesGreater;

// At an edge, a pixel's samples lie on two surfaces. The depth test parts them half way, and each side has a pass.
float opl_findStored() {
    float own = texelFetch(opl_fullDepth, ivec2(gl_FragCoord.xy), 0).r, least = own, greatest = own;
    for (int neighbour = 0; neighbour < 9; ++neighbour) {
        vec2 pixel = clamp(gl_FragCoord.xy + vec2(neighbour % 3, neighbour / 3) - 1.0, opl_viewport.xy, opl_viewport.xy + opl_viewport.zw - 0.5);
        float other = texelFetch(opl_fullDepth, ivec2(pixel), 0).r;
        least = min(least, other);
        greatest = max(greatest, other);
    }
    float middle = 0.5 * (least + greatest);
    gl_FragDepth = middle;
    return opl_takesGreater == (own > middle) ? own : opl_takesGreater ? greatest : least;
}
#else
float opl_findStored() { return texelFetch(opl_fullDepth, ivec2(gl_FragCoord.xy), 0).r; }
#endif

void main() {
    float own = opl_sceneDistance(opl_findStored(), gl_FragCoord.xy);
    vec2 place = (gl_FragCoord.xy - opl_viewport.xy) / opl_viewport.zw * opl_reducedSize - 0.5;
    vec2 share = fract(place);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int corner = 0; corner < 4; ++corner) {
        vec2 side = vec2(corner & 1, corner >> 1);
        ivec2 texel = ivec2(clamp(floor(place) + side, vec2(0.0), opl_reducedSize - 1.0));
        float gap = min(abs(opl_sceneDistance(texelFetch(opl_reducedDepth, texel, 0).r, gl_FragCoord.xy) / own - 1.0), 1e3);
        vec2 nearness = mix(1.0 - share, share, side);
        float weight = (nearness.x * nearness.y + 1e-3) / (gap * gap * gap + 1e-7);
        sum += texelFetch(opl_reducedColor, texel, 0) * weight;
        total += weight;
    }
    fragment = sum / total;
}
#endif
