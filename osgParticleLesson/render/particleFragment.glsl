// ShaderText.cpp puts samplePicture() before this, which takes a cell's corner and layer, and a place on the picture.

#if defined(LAYERS) && !defined(CHOOSES_PICTURE)
#define SAMPLE(corner) samplePicture(corner, spriteCoordinate)
#else
#define SAMPLE(corner) samplePicture(corner, corner.xy + spriteCoordinate * cellShape.xy)
#endif

layout(location = 0) out vec4 fragment;

#ifdef OPL_FRAGMENT_HOOK
OPL_FRAGMENT_HOOK
#endif

#ifdef SOFT
uniform sampler2D opl_sceneDepth;
uniform bool opl_hasSceneDepth;
uniform mat4 opl_projection;
uniform vec4 opl_viewport;

#ifdef OPL_DEPTH_HOOK
OPL_DEPTH_HOOK
#else
float hookDistance(float stored) {
    float depth = 2.0 * stored - 1.0;
    return (depth * opl_projection[3][3] - opl_projection[3][2]) / (depth * opl_projection[2][3] - opl_projection[2][2]);
}
#endif

float softening() {
    if (!opl_hasSceneDepth || softness <= 0.0) return 1.0;
    float stored = textureLod(opl_sceneDepth, (gl_FragCoord.xy - opl_viewport.xy) / opl_viewport.zw, 0.0).r;

    // Where nothing was drawn the far plane may be just behind the particles, and must not fade them.
    return stored >= 1.0 ? 1.0 : clamp((hookDistance(stored) - viewDepth) / softness, 0.0, 1.0);
}
#else
float softening() { return 1.0; }
#endif

void main() {
#ifdef POINTS
    // gl_PointCoord needs a mode in compatibility profiles that is an error in core ones.
    vec2 spriteCoordinate = (gl_FragCoord.xy - window.xy) / window.z + 0.5;
#endif
#if defined(BLENDS_CELLS)
    vec4 texel = mix(SAMPLE(cell), SAMPLE(nextCell), cellShape.z);
#else
    vec4 texel = SAMPLE(cell);
#endif
#if defined(PREMULTIPLIED_IMAGES) && defined(CHOOSES_PICTURE)
    if (picture >= 0) texel.rgb /= max(texel.a, 1e-6);
#elif defined(PREMULTIPLIED_IMAGES)
    texel.rgb /= max(texel.a, 1e-6);
#endif
#ifdef HAS_RELIEF
    texel.rgb = mix(texel.rgb, vec3(texel.b + 0.5 * dot(2.0 * texel.rg - 1.0, skyward.xy)), skyward.z);
#endif
    vec3 shade = color.rgb * texel.rgb + haze.rgb;
    float alpha = color.a * texel.a;
#ifdef ONE_TRIANGLE_IF_SMALL
    alpha *= step(max(spriteCoordinate.x, spriteCoordinate.y), 1.0);
#endif

#if defined(OPAQUE)
    if (alpha < 0.5) discard;
    fragment = vec4(shade, 1.0);
#elif defined(PREMULTIPLIED)
    alpha = (haze.a > 0.0 ? min(alpha, 1.0) : alpha) * softening();
    fragment = vec4(shade, haze.a) * alpha;
#elif defined(FOG_TO_BLACK)
    fragment = vec4(shade * softening(), alpha);
#elif defined(FOG_TO_WHITE)
    fragment = vec4(mix(vec3(1.0), shade, softening()), alpha);
#else
    fragment = vec4(shade, alpha * softening());
#endif
#ifdef OPL_FRAGMENT_HOOK
    hookFragment(fragment);
#endif
}
