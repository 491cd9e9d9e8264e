// Material.cpp puts the emitter's #defines, the uniforms of its kernel and shade() before this, and a main() after it.

uniform int opl_first;      // The first texel of this draw's particles.
uniform vec3 opl_eyeAnchor; // A cell near the eye, from which world positions are measured.
uniform mat4 opl_toView;    // From there to view space.
uniform mat3 opl_nodeToView;
uniform mat4 opl_projection;
uniform vec4 opl_viewport;

const vec4 nowhere = vec4(2.0, 2.0, 2.0, 1.0);

// One particle, in view space.
struct Shown {
    vec4 center;
    vec4 color;
    float width;
    float height;
    vec3 axis;
    float turn;
};

Shown show(int particle) {
    float drawn[DRAWN_COUNT];
    shade(opl_first + particle * TEXELS, drawn);
    vec3 fromEye = (VECTOR(ANCHOR) - opl_eyeAnchor) + VECTOR(POSITION);
    vec3 axis = mat3(opl_toView) * VECTOR(AXIS);
    float width = drawn[SIZE] * length(opl_nodeToView[0]);
    return Shown(opl_toView * vec4(fromEye, 1.0) + vec4(opl_nodeToView * VECTOR(OFFSET), 0.0),
                 vec4(VECTOR(COLOR), drawn[COLOR + 3]), width, width * drawn[ASPECT] + length(axis) * drawn[STRETCH],
                 axis, drawn[TURN]);
}
