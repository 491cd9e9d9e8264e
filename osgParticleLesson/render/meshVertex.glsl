uniform sampler2D opl_mesh;
uniform float opl_shading;

vec4 meshTexel(int part) {
    int cornersPerRow = textureSize(opl_mesh, 0).x / 3;
    return texelFetch(opl_mesh, ivec2(gl_VertexID % cornersPerRow * 3 + part, gl_VertexID / cornersPerRow), 0);
}

vec3 turned(vec3 vector, vec3 pole) {
    float angle = 6.28318531 * fract(drawn[TURN]);
    return vector * cos(angle) + cross(pole, vector) * sin(angle) + pole * dot(pole, vector) * (1.0 - cos(angle));
}

void main() {
    show(gl_InstanceID, 0.0);
    mat3 axes = mat3(normalize(toView[0]), normalize(toView[1]), normalize(toView[2]));
    vec3 pole = unitOr(axis, axes[2]);
    if (drawn[FACING] == facesAlongVelocity) {
        vec3 side = normalize(cross(abs(dot(pole, axes[1])) < 0.99 ? axes[1] : axes[2], pole));
        axes = mat3(side, cross(pole, side), pole);
    }
    vec4 position = meshTexel(0);
    vec4 normal = meshTexel(1);

    // The light comes from above and behind the viewer.
    float light = max(dot(turned(axes * normal.xyz, pole), normalize(vec3(-0.3, 0.6, 1.0))), 0.0);
    vec4 own = vec4(VECTOR(COLOR) * mix(1.0, light, opl_shading), drawn[COLOR + 3]) * meshTexel(2);
    paint(own, axes[0], axes[1]);
    spriteCoordinate = vec2(position.w, normal.w);
    place(center + turned(axes * (position.xyz * size.xxy), pole), size.x > 0.0 && isInSlice(center));
}
