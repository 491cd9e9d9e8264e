// Keeps weather out from under the scenery, and lays its levels on top of it. See collision/HeightMap.h.
#ifdef OPL_SCENERY
uniform usamplerBuffer opl_heights;
uniform int opl_firstHeight; // In words.
uniform vec4 opl_mapShape;   // The cells' widths in the two levels, how many a side has, and 1 for a level of weather.
uniform mat4 opl_viewToMap;
uniform vec4 opl_level;      // The node's plane Z = 0, in the view.

// The heights of the four cells round a place, and how far across them that is. There is nothing beyond the map.
vec4 opl_heightsRound(vec2 place, out vec2 share, out float width) {
    float middle = 0.5 * (opl_mapShape.z - 1.0);
    int level = int(max(abs(place.x), abs(place.y)) >= middle * opl_mapShape.x);
    width = opl_mapShape[level];
    vec2 cell = place / width + middle;
    share = fract(cell);
    if (max(abs(place.x), abs(place.y)) >= middle * width) return vec4(-1e9);
    int side = int(opl_mapShape.z);
    int first = opl_firstHeight + (level * side + int(cell.y)) * side + int(cell.x);
    vec4 heights;
    for (int corner = 0; corner < 4; ++corner) {
        int word = first + (corner >> 1) * side + (corner & 1);
        heights[corner] = uintBitsToFloat(texelFetch(opl_heights, word >> 2)[word & 3]);
    }
    return heights;
}

void opl_meetScenery() {
    bool isLevel = opl_mapShape.w > 0.5;
    vec3 atEyeLevel = center - opl_level.xyz * dot(opl_level.xyz, center);
    vec3 inMap = (opl_viewToMap * vec4(isLevel ? atEyeLevel : center, 1.0)).xyz;
    vec2 share;
    float width;
    vec4 heights = opl_heightsRound(inMap.xy, share, width);
    float highest = max(max(heights.x, heights.y), max(heights.z, heights.w));
    if (!isLevel) {
        // A streak goes before its lower end comes through.
        float below = 0.5 * drawn[STRETCH] * abs((opl_viewToMap * vec4(toView * VECTOR(AXIS), 0.0)).z);
        if (inMap.z - below < highest) size = vec2(0.0);
        return;
    }

    // Nothing lies on a wall or a roof's edge.
    float lowest = min(min(heights.x, heights.y), min(heights.z, heights.w));
    if (lowest < -1e8 || highest - lowest > 2.0 * width) size = vec2(0.0);
    mat3 fromMap = inverse(mat3(opl_viewToMap));
    vec2 sides = mix(heights.xy, heights.zw, share.y);
    vec2 ends = mix(heights.xz, heights.yw, share.x);
    const float clearance = 0.02;
    center = atEyeLevel + fromMap[2] * (mix(sides.x, sides.y, share.x) - inMap.z + clearance) +
             opl_level.xyz * dot(opl_level, vec4(center, 1.0));
    opl_shear = outerProduct(fromMap[2], vec3(sides.y - sides.x, ends.y - ends.x, 0.0) / width * mat3(opl_viewToMap));
}
#else
void opl_meetScenery() {}
#endif
