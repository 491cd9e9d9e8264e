// One quad that covers the viewport.
void main() {
    vec2 corner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1) * 2.0 - 1.0;
    vec4 clip = vec4(corner, 0.5, 1.0);
#ifdef OPL_CLIP_PLANES
#define KEEP(plane) gl_ClipDistance[plane] = 1.0
    KEEP(0), KEEP(1), KEEP(2), KEEP(3), KEEP(4), KEEP(5), KEEP(6), KEEP(7);
#endif
#ifdef OPL_VERTEX_HOOK
    // The hook only sets its own varyings, since the quad must stay where it is.
    vec4 inView = inverse(opl_projection) * clip, unused = clip;
    opl_surface.position = inView.xyz / inView.w;
    hookVertex(vec4(opl_surface.position, 1.0), unused);
#endif
    gl_Position = clip;
}
