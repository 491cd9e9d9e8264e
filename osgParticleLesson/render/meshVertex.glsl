uniform sampler2D opl_mesh;
uniform float opl_shading;

out vec4 color;
out vec2 spriteCoordinate;

vec4 meshTexel(int part) {
    int cornersPerRow = textureSize(opl_mesh, 0).x / 3;
    return texelFetch(opl_mesh, ivec2(gl_VertexID % cornersPerRow * 3 + part, gl_VertexID / cornersPerRow), 0);
}

vec3 turned(vec3 vector, vec3 axis, float turns) {
    float angle = 6.28318531 * fract(turns);
    return vector * cos(angle) + cross(axis, vector) * sin(angle) + axis * dot(axis, vector) * (1.0 - cos(angle));
}

void main() {
    Shown particle = show(gl_InstanceID);
    mat3 axes = mat3(normalize(opl_toView[0].xyz), normalize(opl_toView[1].xyz), normalize(opl_toView[2].xyz));
    vec3 axis = length(particle.axis) > 1e-9 ? normalize(particle.axis) : axes[2];
#ifdef ALIGNED
    vec3 side = normalize(cross(abs(dot(axis, axes[1])) < 0.99 ? axes[1] : axes[2], axis));
    axes = mat3(side, cross(axis, side), axis);
#endif
    vec4 position = meshTexel(0);
    vec4 normal = meshTexel(1);
    vec3 corner = turned(axes * (position.xyz * vec3(particle.width, particle.width, particle.height)), axis, particle.turn);
    // The light comes from above and behind the viewer.
    float light = max(dot(turned(axes * normal.xyz, axis, particle.turn), normalize(vec3(-0.3, 0.6, 1.0))), 0.0);
    color = particle.color * meshTexel(2);
    color.rgb *= mix(1.0, light, opl_shading);
    spriteCoordinate = vec2(position.w, normal.w);
    gl_Position = particle.width > 0.0 ? opl_projection * (particle.center + vec4(corner, 0.0)) : nowhere;
}
