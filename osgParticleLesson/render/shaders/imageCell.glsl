// Samples an image at a place within the cell that has that corner.

// A sprite of under four pixels takes a mipmap whose texels are at least as large as its pixels, or some would fall between them.
#ifdef FILTERS_EDGES
#define LEVEL_BIAS (0.45 * step(opl_pixelsAcross, 3.9))
#else
#define LEVEL_BIAS 0.0
#endif
#define GRADIENTS(place) dFdx(place) * (1.0 + 0.81 * LEVEL_BIAS), dFdy(place) * (1.0 + 0.81 * LEVEL_BIAS)

#ifdef LAYERS
uniform sampler2DArray opl_sprite;

// Samples a built-in sprite. The mipmap for a streak's width would lose its shape along its length, and leave a rod with square ends.
// So a streak takes several samples of a finer one, across the part of its width that the pixel covers.
vec4 opl_sampleSprite(vec3 place, vec2 across, vec2 up) {
#if defined(ALIGNED) && !defined(RIBBONS)
    vec2 footprint = sqrt(across * across + up * up) / (1.0 + 0.81 * LEVEL_BIAS);
    vec2 ends = clamp(place.x + vec2(-0.5, 0.5) * footprint.x, 0.0, 1.0);
    int taps = footprint.x < 3.0 * footprint.y || footprint.x < 0.02 ? 1 : int(min(footprint.x / max(footprint.y, 0.01), 8.0));
#ifdef OPL_RIBBON_RECORDS
    if (opl_isRibbon != 0) taps = 1;
#endif
    float spacing = taps == 1 ? max(length(across), length(up)) : max(min(footprint.x, 1.0) / float(taps), footprint.y);
    vec4 sum = vec4(0.0);
    float alphas = 0.0;
    for (int tap = 0; tap < taps; ++tap) {
        vec4 texel = textureLod(opl_sprite, vec3(taps == 1 ? place.x : mix(ends.x, ends.y, (float(tap) + 0.5) / float(taps)), place.yz), log2(128.0 * spacing));
        sum += vec4(texel.rgb, 1.0) * (texel.a + 1e-6);
        alphas += texel.a;
    }
    return vec4(sum.rgb / sum.a, alphas / float(taps));
#else
    return textureGrad(opl_sprite, place, across, up);
#endif
}
#endif

#ifdef IMAGE_CELLS

// The filter reaches only texels that lie wholly inside the cell, at whichever mipmap level it reads.
vec4 opl_sampleImage(sampler2D image, vec2 corner, vec2 place, vec2 across, vec2 up) {
    vec2 size = vec2(textureSize(image, 0));
    vec2 cellSize = size * cellShape.xy;
    float wanted = 0.5 * log2(max(max(dot(across * size, across * size), dot(up * size, up * size)), 1.0));

    // A cell that is two texels wide holds a whole one, wherever it starts.
    float coarsest = cellShape.xy == vec2(1.0) ? log2(max(size.x, size.y)) : log2(min(cellSize.x, cellSize.y)) - 1.0;
    float level = max(floor(min(wanted + 0.5, coarsest + 1e-3)), 0.0);
    size = max(floor(size * exp2(-level)), 1.0);
    vec2 low = ceil(corner * size - 0.01) + 0.5;
    vec2 high = floor((corner + cellShape.xy) * size + 0.01) - 0.5;
    return textureLod(image, clamp(place * size, low, max(low, high)) / size, level);
}

vec4 opl_sampleImage(sampler2D image, vec2 corner, vec2 place) { return opl_sampleImage(image, corner, place, GRADIENTS(place)); }

#else

vec4 opl_sampleImage(sampler2D image, vec2 corner, vec2 place, vec2 across, vec2 up) { return textureGrad(image, place, across, up); }
vec4 opl_sampleImage(sampler2D image, vec2 corner, vec2 place) { return texture(image, place, LEVEL_BIAS); }

#endif
