// What the vertex shader passes to the fragment shader.

#ifdef SHADED_SMOOTHLY
#define SHADING smooth
#else
#define SHADING flat
#endif

SHADING PASSED vec4 color; // Lit, and dimmed by fog.
SHADING PASSED vec4 haze;  // What fog adds, and the share of the particle's alpha that covers.

#ifdef POINTS
flat PASSED vec4 window; // The point's centre and size, in pixels.
#else
PASSED vec2 spriteCoordinate;
#endif

flat PASSED vec3 cell;      // Its lower left corner and its layer.
flat PASSED vec3 cellShape; // Its width and height, and how much of the next shows.

#ifdef CHOOSES_PICTURE
flat PASSED int opl_picture; // The number of its image, or -1 for a computed sprite.
#endif

#ifdef BLENDS_CELLS
flat PASSED vec3 nextCell;
#endif

#ifdef HAS_RELIEF
flat PASSED vec3 skyward; // Up, along the sprite's sides; and 1 if it has relief.
#endif

#ifdef SOFT
PASSED float viewDepth;
flat PASSED float opl_softness; // The distance over which it fades.
#endif

#ifdef OPL_FRAGMENT_HOOK
PASSED vec3 opl_position;
SHADING PASSED vec3 opl_normal;
SHADING PASSED vec3 opl_velocity;
SHADING PASSED vec4 opl_albedoAndGlow;
SHADING PASSED float opl_temperature;
#endif
#ifdef OPL_DEPTH_ONLY
flat PASSED float opl_ditherOffset; // It differs between particles, so that their shadows add up.
#endif
