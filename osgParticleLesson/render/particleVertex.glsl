// Material.cpp puts the emitter's #defines, the uniforms of its kernel and shade() before this.

uniform int opl_first;        // The first texel of this draw's particles.
uniform vec3 opl_eyeAnchor;   // A cell near the eye, from which world positions are measured.
uniform mat4 opl_toView;      // From there to view space.
uniform mat3 opl_nodeToView;
uniform mat4 opl_projection;
uniform vec4 opl_viewport;

flat out vec4 color;
#ifdef POINTS
flat out vec3 window; // The point's centre and width, in pixels.
#else
out vec2 spriteCoordinate;
#endif

void main() {
#ifdef POINTS
    int particle = gl_VertexID;
#else
    int particle = gl_VertexID >> 2;
    vec2 corner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
#endif
    float drawn[DRAWN_COUNT];
    shade(opl_first + particle * TEXELS, drawn);

    vec3 fromEye = (VECTOR(ANCHOR) - opl_eyeAnchor) + VECTOR(POSITION);
    vec4 center = opl_toView * vec4(fromEye, 1.0) + vec4(opl_nodeToView * VECTOR(OFFSET), 0.0);
    vec4 clip = opl_projection * center;
    float size = drawn[SIZE] * length(opl_nodeToView[0]);
    color = vec4(VECTOR(COLOR), drawn[COLOR + 3]);

    // A particle narrower than a pixel would flicker, so it is drawn one pixel wide and as much fainter.
    float pixel = 2.0 * abs(clip.w / opl_projection[1][1]) / opl_viewport.w;
    float width = max(size, pixel);
#ifndef OPAQUE
    color.a *= (size / width) * (size / width);
#endif

#ifdef POINTS
    gl_PointSize = width / pixel;
    window = vec3(opl_viewport.xy + (clip.xy / clip.w * 0.5 + 0.5) * opl_viewport.zw, width / pixel);
    gl_Position = clip;
#else
    spriteCoordinate = corner;
    gl_Position = clip + opl_projection * vec4((corner - 0.5) * width, 0.0, 0.0);
#endif
    if (!(size > 0.0)) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
}
