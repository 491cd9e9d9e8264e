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

flat PASSED vec3 cell;      // Its lower left corner and its layer.
flat PASSED vec3 cellShape; // Its width and height, and how much of the next shows.

#ifdef CHOOSES_PICTURE
flat PASSED int picture; // The number of its image, or -1 for a computed sprite.
#endif

#ifdef BLENDS_CELLS
flat PASSED vec3 nextCell;
#endif

#ifdef HAS_RELIEF
flat PASSED vec3 skyward; // Up, along the sprite's sides; and 1 if it has relief.
#endif

#ifdef SOFT
PASSED float viewDepth;
flat PASSED float softness; // The distance over which it fades.
#endif
