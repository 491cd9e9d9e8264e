// Samples the texels of a WindTable. It mirrors wind/WindTable.cpp, but searches the levels by bisection.

// `strides` lead to the next column, row and slice, and `shares` are theirs.
vec4 windLevel(int first, ivec3 strides, vec3 shares) {
    vec4 sum = vec4(0.0);
    for (int corner = 0; corner < (strides.z == 0 ? 4 : 8); ++corner) {
        ivec3 sides = ivec3(corner, corner >> 1, corner >> 2) & 1;
        vec3 weights = mix(1.0 - shares, shares, vec3(sides));
        ivec3 offsets = sides * strides;
        sum += uintBitsToFloat(texelFetch(windTable, first + offsets.x + offsets.y + offsets.z)) * (weights.x * weights.y * weights.z);
    }
    return sum;
}

// Returns the velocity in its first three words.
float[5] sampleWind(float column, float row, float height, float slice) {
    ivec4 shape = ivec4(uintBitsToFloat(texelFetch(windTable, 0)));
    ivec3 counts = shape.xyw;
    vec3 place = clamp(vec3(column, row, slice), vec3(0.0), vec3(counts - 1));
    ivec3 cell = clamp(ivec3(place), ivec3(0), max(counts - 2, 0));
    ivec3 strides = shape.z * ivec3(1, shape.x, shape.x * shape.y);
    int first = 1 + cell.x * strides.x + cell.y * strides.y + cell.z * strides.z;
    strides *= ivec3(greaterThan(counts, ivec3(1)));

    // The ends are fetched only if the search does not leave them.
    ivec2 levels = ivec2(-1, shape.z);
    vec4 low = vec4(0.0), high = vec4(0.0);
    while (levels.y - levels.x > 1) {
        int middle = (levels.x + levels.y) >> 1;
        vec4 found = windLevel(first + middle, strides, place - vec3(cell));
        if (height < found.w) levels.y = middle, high = found;
        else levels.x = middle, low = found;
    }
    vec4 wind = levels.x < 0 ? high : levels.y == shape.z ? low : mix(low, high, (height - low.w) / max(high.w - low.w, 1e-6));
    return float[5](wind.x, wind.y, wind.z, 0.0, 0.0);
}
