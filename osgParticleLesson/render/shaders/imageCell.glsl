// Samples an image at a place within the cell that has that corner.

// A sprite of under four pixels takes a mipmap whose texels are at least as large as its pixels, or some would fall between them.
#ifdef FILTERS_EDGES
#define LEVEL_BIAS (0.45 * step(opl_pixelsAcross, 3.9))
#else
#define LEVEL_BIAS 0.0
#endif
#define GRADIENTS(place) dFdx(place) * (1.0 + 0.81 * LEVEL_BIAS), dFdy(place) * (1.0 + 0.81 * LEVEL_BIAS)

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
