// Reads a ShadowMap; light/ShadowMap.h has its layout.
#if defined(VOLUME) && !defined(OPL_DEPTH_ONLY) && !defined(OPL_THERMAL)
uniform usamplerBuffer opl_shadowData;
uniform int opl_firstShadow;

int opl_shadowMapStart;

uvec4 opl_shadowTexel(int texel) { return texelFetch(opl_shadowData, opl_shadowMapStart + texel); }

// The depths of one byte of a texel, and of the next.
vec2 opl_twoDepths(int texel, int place) {
    uvec4 words = opl_shadowTexel(texel);
    vec2 codes = vec2(uvec2(words[place >> 2], words[(place + 1) >> 2]) >> (8u * (uvec2(place, place + 1) & 3u)) & 255u);
    return 1.5 * codes / (256.0 - codes);
}

// The depth at a place in the cells of one stack, whose entry in the hash table is given.
float opl_depthInStack(uvec4 stack, vec3 place) {
    // The last brick that starts before the place.
    int wanted = int(floor(place.z / 15.0));
    int first = int(stack.w);
    for (int count = int(stack.z >> 8u); count > 1; count -= count >> 1)
        first += int(opl_shadowTexel(first + (count >> 1)).x) <= wanted ? count >> 1 : 0;
    ivec4 brick = ivec4(opl_shadowTexel(first));

    vec3 cell = clamp(place - 15.0 * vec3(ivec3(stack.xy, brick.x)), 0.0, 14.999);
    ivec3 low = ivec3(cell);
    vec3 share = cell - vec3(low);
    ivec4 crop = ivec4(brick.y) >> ivec4(0, 8, 16, 24) & 255;
    ivec2 slices = clamp(low.z + ivec2(0, 1), crop.y, crop.w) - crop.y;
    float depth = 0.0;
    for (int side = 0; side < 2; ++side) {
        int row = low.y + side;
        int texel = first + brick.z + (row - crop.x) * (crop.w - crop.y + 1);
        vec2 depths = brick.w == 0 ? vec2(0.0) : opl_twoDepths(first + brick.w + row, low.x);
        if (row >= crop.x && row <= crop.z) depths += mix(opl_twoDepths(texel + slices.x, low.x), opl_twoDepths(texel + slices.y, low.x), share.z);
        depth += mix(depths.x, depths.y, share.x) * (side == 0 ? 1.0 - share.y : share.y);
    }
    return depth;
}

// `shape` is the map's first texel.
float opl_depthInMap(uvec4 shape, vec3 point) {
    float depth = 0.0;
    for (uint level = 1u; level <= shape.x; ++level) {
        vec4 lattice = uintBitsToFloat(opl_shadowTexel(int(level)));
        vec3 place = point * lattice.x + lattice.yzw;
        uvec2 wanted = uvec2(ivec2(floor(place.xy / 15.0)));
        uint slot = (wanted.x * 0x9E3779B1u + wanted.y * 0x85EBCA77u + level * 0xC2B2AE3Du) >> 12u;
        uvec4 stack;
        do stack = opl_shadowTexel(int(shape.z + (slot++ & shape.y)));
        while (stack.z != 0u && (stack.xy != wanted || (stack.z & 255u) != level));
        if (stack.z != 0u) depth += opl_depthInStack(stack, place);
    }
    return depth;
}

// The optical depth to the sun from a place along the maps' axes.
float opl_depthToSun(vec3 point) {
    float depth = 0.0;
    opl_shadowMapStart = opl_firstShadow;
    uvec4 shape;
    do {
        shape = opl_shadowTexel(0);
        depth += opl_depthInMap(shape, point);
        opl_shadowMapStart += int(shape.w);
    } while (shape.w != 0u);
    return depth;
}
#endif
