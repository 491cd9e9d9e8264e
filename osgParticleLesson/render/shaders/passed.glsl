// What the vertex shader passes to the fragment shader.

#if defined(SHADED_SMOOTHLY) || defined(VOLUME)
#define SHADING smooth
#else
#define SHADING flat
#endif

SHADING PASSED vec4 color; // Lit, and dimmed by fog.
#ifdef SHADED_SMOOTHLY
PASSED vec4 haze;  // What fog adds, and the share of the particle's alpha that covers.
#else
flat PASSED vec4 haze;
#endif

#ifdef OPL_SKY_HAZE
SHADING PASSED vec3 opl_skyHaze;
#endif

#ifdef POINTS
flat PASSED vec4 window; // The point's centre and size, in pixels.
#elif defined(RIBBONS) || defined(OPL_RIBBON_RECORDS)
// The distance from the middle line, the place along it, and the width. Only the quotient of the first and the last is
// free of a kink at the diagonal of a link that tapers.
PASSED vec3 opl_passedCoordinate;
#else
PASSED vec2 opl_passedCoordinate; // On the sprite.
#endif

#ifdef FILTERS_EDGES
flat PASSED float opl_pixelsAcross; // A sprite's narrower side.
#define IS_SMALL step(opl_pixelsAcross, 9.0) // A larger sprite has hard edges.
#endif

flat PASSED vec3 cell;      // Its lower left corner and its layer.
flat PASSED vec3 cellShape; // Its width and height, and how much of the next shows.

#ifdef CHOOSES_PICTURE
flat PASSED int opl_picture; // The number of its image, or -1 for a computed sprite.
#endif

#ifdef OPL_RIBBON_RECORDS
flat PASSED int opl_isRibbon;
#endif

#ifdef OPL_TUBES
// Along the link's axes, from its first end. Pairs are for its two ends.
PASSED vec4 opl_tubePoint;         // On the pixel's ray; and the link's length, which is 0 for all that is no tube.
PASSED vec3 opl_tubeSight;         // From the eye to that point.
flat PASSED vec4 opl_tubeSlopes;   // Of the planes that end it.
flat PASSED vec4 opl_tubeSizes;    // Its radii, and its optical depths through the middle.
flat PASSED mat2x4 opl_tubeShapes; // Its billow, split and breakup; and 1 if that end has a round cap.
flat PASSED mat3x4 opl_tubeMaterial; // A place times this is its material coordinate.
#endif

#ifdef OPL_GLARE
flat PASSED float opl_glareSpread; // Its radius over that of its core. It is 0 for all that is no glare.
flat PASSED vec4 opl_glareSource;  // The source's centre and radius in pixels, and its depth.
#endif

#ifdef OPL_EROSION
flat PASSED vec4 opl_grain; // Its strength, its patches across a sprite, the animation's phase, and 1 if it is unlit.
#endif

#ifdef BLENDS_CELLS
flat PASSED vec3 nextCell;
#endif

#ifdef HAS_RELIEF
flat PASSED vec3 skyward; // Up, along the sprite's sides; and 1 if it has relief.
#endif

#if defined(VOLUME) && !defined(OPL_DEPTH_ONLY) && !defined(OPL_THERMAL)
PASSED vec4 opl_direct;       // The light from one direction, and how much of it is thrown on towards the eye.
PASSED vec3 opl_towardsLight; // Along the sprite's sides, and towards the eye.
#endif
#ifdef HAZE
flat PASSED vec4 opl_sides; // The sprite's two sides, in pixels.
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
