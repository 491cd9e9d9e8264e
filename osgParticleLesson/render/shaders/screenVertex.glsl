// One triangle that covers the viewport.
void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.5, 1.0);
#ifdef OPL_CLIP_PLANES
#define KEEP(plane) gl_ClipDistance[plane] = 1.0
    KEEP(0), KEEP(1), KEEP(2), KEEP(3), KEEP(4), KEEP(5), KEEP(6), KEEP(7);
#endif
}
