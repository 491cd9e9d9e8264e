flat out vec4 color;
#ifdef POINTS
flat out vec3 window; // The point's centre and width, in pixels.
#else
out vec2 spriteCoordinate;
#endif

void main() {
#ifdef POINTS
    Shown particle = show(gl_VertexID);
#else
    Shown particle = show(gl_VertexID >> 2);
#endif
    vec4 clip = opl_projection * particle.center;
    vec2 size = vec2(particle.width);
    vec2 up = vec2(0.0, 1.0);
#ifdef ALIGNED
    // The axis as the eye sees it. Seen end on, the particle is as long as it is wide.
    vec3 sight = opl_projection[2][3] == 0.0 ? vec3(0.0, 0.0, 1.0) : particle.center.xyz / particle.center.z;
    vec2 across = particle.axis.xy - sight.xy * particle.axis.z;
    float seen = length(across);
    if (seen > 1e-9) up = across / seen;
    size.y = mix(particle.width, particle.height, min(seen / max(length(particle.axis), 1e-9), 1.0));
#endif

    // A particle narrower than a pixel would flicker, so it is drawn one pixel wide and as much fainter.
    float pixel = 2.0 * abs(clip.w / opl_projection[1][1]) / opl_viewport.w;
    vec2 drawnSize = max(size, pixel);
    color = particle.color;
#ifndef OPAQUE
    color.a *= (size.x / drawnSize.x) * (size.y / drawnSize.y);
#endif

#ifdef POINTS
    gl_PointSize = drawnSize.x / pixel;
    window = vec3(opl_viewport.xy + (clip.xy / clip.w * 0.5 + 0.5) * opl_viewport.zw, drawnSize.x / pixel);
    gl_Position = clip;
#else
    spriteCoordinate = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
    vec2 corner = (spriteCoordinate - 0.5) * drawnSize;
    gl_Position = clip + opl_projection * vec4(vec2(up.y, -up.x) * corner.x + up * corner.y, 0.0, 0.0);
#endif
    if (!(particle.width > 0.0)) gl_Position = nowhere;
}
