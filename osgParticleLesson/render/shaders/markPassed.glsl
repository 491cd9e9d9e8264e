// What the vertex shader passes on of a mark, in view space. A billboard is passed as a link of a ribbon is.

PASSED vec3 opl_onQuad; // A point on the pixel's line of sight.

flat PASSED vec4 opl_start;      // The middle of its first edge, and its thickness.
flat PASSED vec4 opl_along;      // The direction to its last edge, across the axis; and the distance.
flat PASSED vec4 opl_axis;       // What it is projected along, and how much it rises for each unit of that distance.
flat PASSED vec4 opl_firstPlane; // The normal of the plane that it shares with the link before, and its steepest slope.
flat PASSED vec4 opl_lastPlane;  // The same for the link after, and the share of daylight.
flat PASSED vec4 opl_ends;       // Its width at each end, and where each is along the picture.
flat PASSED vec4 opl_firstColor, opl_lastColor;
flat PASSED vec4 opl_shading;    // Its glow, its lit share, its temperature, and -1 if the view is mirrored or else 1.

flat PASSED vec3 cell, nextCell; // As in passed.glsl.
flat PASSED vec3 cellShape;
flat PASSED int opl_picture;
flat PASSED int opl_traits;

const int opl_isLink = 1, opl_hasRelief = 2, opl_isOnGlobe = 4, opl_isMirrored = 8; // As MarkMaterial::Trait.

uniform bool opl_projects;       // False if there is no scene depth, and each mark is a quad in its own plane.
uniform float opl_depthQuantum;  // The least change of a stored depth; 0 if they are floats.
