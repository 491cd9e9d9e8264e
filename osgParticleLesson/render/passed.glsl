// What the vertex shader passes to the fragment shader.

#ifdef SHADED_SMOOTHLY
#define SHADING smooth
#else
#define SHADING flat
#endif

SHADING PASSED vec4 color; // Lit, and dimmed by fog.
SHADING PASSED vec4 haze;  // What fog adds, and the share of the particle's alpha that covers.

#ifdef POINTS
flat PASSED vec3 window; // The point's centre and width, in pixels.
#else
PASSED vec2 spriteCoordinate;
#endif

#ifdef CELLS
flat PASSED vec3 cell;      // Its lower left corner and its layer.
flat PASSED vec3 cellShape; // Its width and height, and how much of the next shows.
#endif

#ifdef BLENDS_CELLS
flat PASSED vec3 nextCell;
#endif

#ifdef HAS_RELIEF
flat PASSED vec3 skyward; // Up, along the sprite's sides; and 1 if it has relief.
#endif

#ifdef SOFT
PASSED float viewDepth;
flat PASSED float hardness; // 1 over the softness.
#endif
