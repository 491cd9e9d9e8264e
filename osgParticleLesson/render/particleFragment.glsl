uniform sampler2D opl_sprite;

#ifdef MESH
in vec4 color;
#else
flat in vec4 color;
#endif
#ifdef POINTS
flat in vec3 window;
#else
in vec2 spriteCoordinate;
#endif

layout(location = 0) out vec4 fragment;

void main() {
#ifdef POINTS
    // gl_PointCoord needs a mode in compatibility profiles that is an error in core ones.
    vec2 spriteCoordinate = (gl_FragCoord.xy - window.xy) / window.z + 0.5;
#endif
    vec4 texel = color * texture(opl_sprite, spriteCoordinate);
    float alpha = min(texel.a, 1.0);
#if defined(OPAQUE)
    if (alpha < 0.5) discard;
    fragment = vec4(texel.rgb, 1.0);
#elif defined(ADDITIVE)
    fragment = vec4(texel.rgb * texel.a, 0.0);
#else
    fragment = vec4(texel.rgb * alpha, alpha);
#endif
}
