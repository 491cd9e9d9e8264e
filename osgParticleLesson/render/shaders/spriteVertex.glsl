// Holds the sprite's width within its limits on the screen, and adds its stretch.
void opl_resize(float pixel) {
    float factor = 1.0;
    if (drawn[PIXELS] > 0.0 || drawn[PIXELS + 1] < 1e9)
        factor = min(max(size.x, drawn[PIXELS] * pixel), drawn[PIXELS + 1] * pixel) / size.x;
#ifdef ALIGNED
    // Sides that face() gives along an axis are stretched by the node's transform already.
    float speed = drawn[FACING] == facesAlongVelocity ? length(toView * VECTOR(AXIS)) : length(toView[0]) * length(VECTOR(AXIS));
    float stretch = speed * drawn[STRETCH];

    // A streak that is widened keeps its length, unless that would leave it wider than it is long.
    bool isStreak = stretch > 0.0 || drawn[FACING] == facesAlongVelocity || drawn[FACING] == facesRoundAxis;
    if (isStreak && factor > 1.0) size = vec2(size.x * factor, max(size.y + stretch, min(size.x, size.y) * factor));
    else size = size * factor + vec2(0.0, stretch);
#else
    size *= factor;
#endif
}

// Finds the sprite's sides, before it is turned. Those that are fixed in the emitter's space are not of unit length
// where the node's transform stretches them.
void face(out vec3 right, out vec3 up) {
    right = vec3(1.0, 0.0, 0.0);
    up = vec3(0.0, 1.0, 0.0);
#ifdef OPL_PANORAMA
    // Views that join have no screen in common.
    if (drawn[FACING] == 0.0) drawn[FACING] = facesEye;
#endif
#if defined(ALIGNED) || defined(OPL_PANORAMA)
    mat3 shear = toView / length(toView[0]);
    if (drawn[FACING] == facesEye) {
        // Nothing here depends on how the camera is turned.
        right = unitOr(cross(opl_up, towardsEye(center)), unitOr(shear[0], right));
        up = cross(towardsEye(center), right);
    } else if (drawn[FACING] == facesAlongVelocity) {
        // The axis as the eye sees it. Seen end on, the particle is as long as it is wide.
        vec3 axis = unitOr(toView * VECTOR(AXIS), vec3(0.0));
        vec3 sight = towardsEye(center);

#ifdef OPL_PANORAMA
        vec3 across = axis - sight * dot(axis, sight);
        up = unitOr(across, unitOr(opl_up - sight * dot(opl_up, sight), up));
        right = cross(up, sight);
#else
        vec3 across = vec3(axis.xy - sight.xy / sight.z * axis.z, 0.0);
        up = unitOr(across, up);
        right = vec3(up.y, -up.x, 0.0);
#endif
        size.y = mix(size.x, size.y, min(length(across), 1.0));
    } else if (drawn[FACING] >= facesRoundAxis) {
        vec3 axis = unitOr(VECTOR(AXIS), unitOr(opl_up * toView, vec3(0.0, 0.0, 1.0)));
        if (drawn[FACING] == facesRoundAxis) {
            up = shear * axis;
            right = unitOr(cross(up, towardsEye(center)), right);
        } else {
            vec3 side = unitOr(cross(VECTOR(UP), axis), unitOr(cross(right, axis), up));
            right = shear * side;
            up = shear * cross(axis, side);
        }
    }
#endif
}

void main() {
#ifdef POINTS
    show(gl_VertexID, 0.0);
    size.y = size.x;
#else
    show(gl_VertexID >> 2, 0.0);
#endif
    bool shows = size.x > 0.0 && isInSlice(center);
    float pixel = pixelAt(center);
    opl_resize(pixel);
    vec3 right, up;
    face(right, up);
    if (drawn[TURN] != 0.0) {
        float angle = 6.28318531 * fract(drawn[TURN]);
        vec3 turned = right * cos(angle) + up * sin(angle);
        up = up * cos(angle) - right * sin(angle);
        right = turned;
    }

    // A particle narrower than a pixel would flicker, so it is drawn one pixel wide and as much fainter.
    vec2 drawnSize = max(size, pixel);
    vec4 own = vec4(VECTOR(COLOR), drawn[COLOR + 3]);
    float faintness = (size.x / drawnSize.x) * (size.y / drawnSize.y);
#if defined(FOG_TO_BLACK)
    own.rgb *= faintness;
#elif !defined(OPAQUE)
    own.a *= faintness;
#endif
#ifdef PREMULTIPLIED
    shows = shows && own.a > 0.0;
#endif
    paint(own, right, up);

#ifdef POINTS
    place(center, shows);
    gl_PointSize = drawnSize.x / pixel;
    vec2 flip = vec2(1.0, opl_windowUp);
    window = vec4(opl_viewport.xy + (gl_Position.xy / gl_Position.w * 0.5 * flip + 0.5) * opl_viewport.zw, gl_PointSize * flip);
#else
    spriteCoordinate = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
#ifdef ONE_TRIANGLE_IF_SMALL
    // Setting a triangle up costs more than a few pixels do, so one covers the sprite and the other has no area.
    if (drawnSize.x * drawnSize.y < 16.0 * pixel * pixel)
        spriteCoordinate = 2.0 * vec2(spriteCoordinate.x, spriteCoordinate.y * (1.0 - spriteCoordinate.x));
#endif
    vec2 corner = (spriteCoordinate - 0.5 - vec2(drawn[PIVOT], drawn[PIVOT + 1])) * drawnSize;
    place(center + right * corner.x + up * corner.y, shows);
#endif
}
