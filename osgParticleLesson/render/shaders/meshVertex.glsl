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
    vec2 gains = opl_thin(drawn[COLOR + 3] * (1.0 - drawn[GLOW]), opl_thinsBySize);
    drawn[COLOR + 3] *= gains.x;
    size *= sqrt(gains.y) * sign(gains.x);

    // A local copy is posed in the node's coordinates, and a world copy along the upright axes.
    mat3 axes = drawn[IN_WORLD] > 0.5 ? mat3(opl_uprightToView) * (opl_nodeScale / length(opl_uprightToView[0].xyz)) : toView;
    mat3 fromView = inverse(axes);
    mat3 pose = mat3(1.0);
    vec3 pole = unitOr(VECTOR(AXIS), pose[2]);
    if (drawn[FACING] == facesAlongVelocity) {
        pole = unitOr(fromView * (toView * VECTOR(AXIS)), pose[2]);
        vec3 side = fromView * (toView * VECTOR(UP));
        side = unitOr(side - pole * dot(side, pole), normalize(cross(abs(pole.y) < 0.99 ? pose[1] : pose[2], pole)));
        pose = mat3(side, cross(pole, side), pole);
    }
    vec4 position = meshTexel(0);
    vec4 normal = meshTexel(1);
    vec3 point = center + axes * turned(pose * (position.xyz * size.xxy / opl_nodeScale), pole);
    vec3 outwards = unitOr(turned(pose * (normal.xyz * vec3(vec2(max(drawn[ASPECT], 1e-6)), 1.0)), pole) * fromView, vec3(0.0));

    // Without the host's light, it comes from above and behind the viewer.
#ifdef OPL_PANORAMA
    vec3 across = unitOr(cross(opl_up, towardsEye(center)), vec3(1.0, 0.0, 0.0));
    mat3 viewer = mat3(across * (opl_mirror.x * opl_mirror.y), cross(towardsEye(center), across), towardsEye(center));
#else
    mat3 viewer = mat3(opl_mirror.x, 0.0, 0.0, 0.0, opl_mirror.y, 0.0, 0.0, 0.0, 1.0);
#endif
    float light = max(dot(outwards, viewer * normalize(vec3(-0.3, 0.6, 1.0))), 0.0);
    vec4 own = vec4(VECTOR(COLOR), drawn[COLOR + 3]) * meshTexel(2);
    paint(own, normalize(axes * pose[0]), normalize(axes * pose[1]));
#if defined(LIGHTING) && !defined(VOLUME) && !defined(OPL_THERMAL)
    color.rgb *= mix(vec3(mix(1.0, light, opl_shading)), min(opl_lightOn(point, outwards, opl_dayShare), opl_ceilings.x / max(own.rgb, 1e-3)), drawn[LIT]);
#elif !defined(VOLUME)
    color.rgb *= mix(1.0, light, opl_shading);
#endif
    opl_surface.normal = outwards;
    place(point, vec2(position.w, normal.w), 1.0, size.x > 0.0 && isInSlice(center));
}
