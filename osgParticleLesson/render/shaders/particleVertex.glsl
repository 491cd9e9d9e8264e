// ShaderText.cpp puts `drawn` and its slots' #defines before this, and show() and main() after it.

uniform usamplerBuffer opl_particles;
uniform ivec4 opl_run;        // A Run of ParticleSource.h.
uniform vec2 opl_slice; // Particles at other depths are left to other draws.
uniform vec2 opl_distances; // With OPL_RANGED, particles at other distances are left to other draws.

#define VECTOR(slot) vec3(drawn[slot], drawn[slot + 1], drawn[slot + 2])

const float facesAsTube = -2.0, facesAsGlare = -1.0, facesEye = 1.0, facesAlongVelocity = 2.0, facesRoundAxis = 3.0, facesNormal = 4.0;

// With `drawn`, these describe the particle that was last shown. Lengths are in view space.
mat3 toView;
vec3 center;
vec2 size; // Before any stretch.
vec3 opl_up;
float opl_nodeScale;
float opl_dayShare;
vec3 opl_right, opl_top;
vec2 opl_mirror; // One is -1 if the view is mirrored: Y if that has put it upside down, and otherwise X.
int opl_lightBlock = -1; // The first texel of its LightBlock, if it is a volume.
mat3 opl_toTubeAxes = mat3(1.0); // From its sides and the way to the eye, if it is a tube.
mat3 opl_shear = mat3(0.0); // Adds the slope of the scenery that it lies on.

vec4 opl_senseHeat(float alpha);
vec3 opl_flatLight();
void opl_lightCorner(vec3 corner);

// The first texel of the particle that has this place in a sorted order.
int opl_orderEntry(int particle) {
    int word = opl_run.x + particle;
    return int(texelFetch(opl_particles, word >> 2)[word & 3]);
}

// The share of a side's length that shows across the other side.
float opl_foreshortening(vec3 side, vec3 other) {
    vec3 across = cross(other, towardsEye(center));
    return abs(dot(side, across)) / max(length(across), 1e-6);
}

// Half a pixel, as a share of a width of that many pixels. A quad is that much larger, for opl_edgeCoverage().
float opl_marginFor(float pixels) {
#ifdef FILTERS_EDGES
    return 0.5 / max(pixels, 0.05);
#else
    return 0.0;
#endif
}

bool isInSlice(vec3 point) {
#ifdef OPL_RANGED
    float away = opl_projection[2][3] == 0.0 ? -point.z : length(point);
    if (away < opl_distances.x || away >= opl_distances.y) return false;
#endif
#ifdef SORTED
    return true;
#else
    return -point.z >= opl_slice.x && -point.z < opl_slice.y;
#endif
}

// Dims what is drawn larger than it is, so that it keeps its light.
vec4 opl_colorOver(float faintness) {
    vec4 own = vec4(VECTOR(COLOR), drawn[COLOR + 3]);
#if defined(FOG_TO_BLACK)
    own.rgb *= faintness;
#elif !defined(OPAQUE)
    own.a *= faintness;
#endif
    return own;
}

// Cells count from the top left of a texture.
vec3 cellAt(float number) {
    float row = floor((number + 0.5) / drawn[COLUMNS]);
    return vec3((number - row * drawn[COLUMNS]) / drawn[COLUMNS], 1.0 - (floor(mod(row + 0.5, drawn[ROWS])) + 1.0) / drawn[ROWS],
                drawn[FIRST_LAYER] + floor(mod(number + 0.5, drawn[LAYER_COUNT])));
}

// Passes on the last particle shown, in the colour `own`. `right` and `up` are the sprite's sides.
void paint(vec4 own, vec3 right, vec3 up) {
    float clear = opl_clearness(center);
    float cover = 1.0 - drawn[GLOW];
    opl_surface.albedo = opl_toWorkingSpace(own.rgb);
    opl_surface.emission = opl_surface.albedo * drawn[GLOW];
    opl_surface.opacity = min(own.a, 1.0);
    opl_surface.temperature = drawn[TEMPERATURE];
    opl_surface.normal = unitOr(cross(right, up) * (opl_mirror.x * opl_mirror.y), towardsEye(center));
    color = vec4(opl_surface.albedo * clear, own.a);
#if defined(LIGHTING) && !defined(MESHES)
    if (opl_lightBlock < 0) color.rgb *= mix(vec3(1.0), opl_flatLight(), drawn[LIT]);
#endif
    opl_right = right;
    opl_top = up;
#if defined(VOLUME) && defined(OPL_DEPTH_ONLY) && !defined(WRITES_DEPTH)
    if (opl_lightBlock < 0) color.a = 0.0;
#endif
#ifdef HAZE
    opl_sides = vec4(right.xy, up.xy) * size.x / pixelAt(center);
#endif
#if defined(FOG_TO_BLACK)
    haze = vec4(0.0);
#elif defined(FOG_TO_WHITE)
    haze = vec4(1.0 - clear);
#else
    haze = vec4(opl_fogColorInUse * (1.0 - clear), 1.0) * cover;
#endif
#ifdef OPL_SKY_HAZE
    opl_skyHaze = opl_skyHazeAt(center);
#endif
#ifdef OPL_THERMAL
    color = opl_senseHeat(own.a);
    haze = vec4(0.0, 0.0, 0.0, 1.0);
#endif
    cell = cellAt(drawn[CELL]);
    cellShape = vec3(1.0 / drawn[COLUMNS], 1.0 / drawn[ROWS], drawn[CELL + 2]);
#ifdef BLENDS_CELLS
    nextCell = cellAt(drawn[CELL + 1]);
#endif
#ifdef HAS_RELIEF
    skyward = vec3(dot(opl_up, right), dot(opl_up, up), drawn[RELIEF]);
    if (opl_lightBlock >= 0) skyward.xy *= 0.5;
#endif
#ifdef SOFT
    opl_softness = drawn[FACING] < 0.0 ? 0.0 : drawn[SOFTNESS] * opl_nodeScale;
#endif
#ifdef OPL_EROSION
    opl_grain = vec4(drawn[EROSION], drawn[GRAIN], fract((drawn[CELL] + drawn[CELL + 2]) / (drawn[COLUMNS] * drawn[ROWS] * drawn[LAYER_COUNT])), float(drawn[LIT] == 0.0));
#endif
#ifdef OPL_TUBES
    if (drawn[FACING] != facesAsTube) opl_tubePoint.w = 0.0;
#endif
#ifdef OPL_GLARE
    if (drawn[FACING] != facesAsGlare) opl_glareSpread = 0.0;
#endif
}

// `coordinate` is on the sprite. `width` is a ribbon's at this end of the link, and otherwise 1.
void place(vec3 point, vec2 coordinate, float width, bool shows) {
#if defined(RIBBONS) || defined(OPL_RIBBON_RECORDS)
    opl_passedCoordinate = vec3((coordinate.x - 0.5) * width, coordinate.y, width);
#elif !defined(POINTS)
    opl_passedCoordinate = coordinate;
#endif
#ifdef OPL_SCENERY
    point += opl_shear * (point - center);
#endif
    vec4 clip = opl_project(point);
    vec3 inScene = point;
#if defined(OPL_TUBES) || defined(OPL_GLARE)
    // Their quads only bound them on the screen. A tube's march meets the clip planes by itself, and glare lies over all that is
    // nearer, as long as its source is in sight.
    if (drawn[FACING] < 0.0) {
        inScene = center;
        if (drawn[FACING] == facesAsGlare && opl_hasSceneDepth()) clip.z = opl_isDepthReversed() ? clip.w : -clip.w;
        clip.z = clamp(clip.z, (opl_depthCurveInUse.z + 1e-6) * clip.w, 0.999999 * clip.w);
    }
#endif
    opl_lightCorner(inScene);
    CLIP_AT(drawn[FACING] == facesAsTube ? vec4(0.0) : vec4(inScene, 1.0));
#ifdef SOFT
    viewDepth = -point.z;
#endif
#ifdef OPL_DEPTH_ONLY
    opl_ditherOffset = fract(0.61803399 * float((gl_VertexID >> 2) + gl_InstanceID & 4095));
#endif
    opl_surface.position = inScene;
    opl_surface.coordinate = coordinate;
#ifdef OPL_FRAGMENT_HOOK
    opl_position = inScene;
    opl_normal = opl_surface.normal;
    opl_velocity = opl_surface.velocity;
    opl_temperature = opl_surface.temperature;
    opl_albedoAndGlow = vec4(opl_surface.albedo, drawn[GLOW]);
#endif
#ifdef OPL_VERTEX_HOOK
    hookVertex(vec4(point, 1.0), clip);
#endif
    gl_Position = shows ? clip : nowhere;
}
