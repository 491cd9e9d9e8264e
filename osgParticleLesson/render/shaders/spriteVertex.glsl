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
    right = vec3(opl_mirror.x, 0.0, 0.0);
    up = vec3(0.0, opl_mirror.y, 0.0);
#ifdef OPL_PANORAMA
    // Views that join have no screen in common.
    if (drawn[FACING] == 0.0) drawn[FACING] = facesEye;
#endif
#if defined(ALIGNED) || defined(OPL_PANORAMA)
    mat3 shear = toView / length(toView[0]);
    float handedness = opl_mirror.x * opl_mirror.y;
    if (drawn[FACING] == facesEye) {
        // Nothing here depends on how the camera is turned.
        right = unitOr(cross(opl_up, towardsEye(center)) * handedness, unitOr(shear[0], right));
        up = cross(towardsEye(center), right) * handedness;
    } else if (drawn[FACING] == facesAlongVelocity) {
        // The axis as the eye sees it. Seen end on, the particle is as long as it is wide.
        vec3 axis = unitOr(toView * VECTOR(AXIS), vec3(0.0));
        vec3 sight = towardsEye(center);

#ifdef OPL_PANORAMA
        vec3 across = axis - sight * dot(axis, sight);
        up = unitOr(across, unitOr(opl_up - sight * dot(opl_up, sight), up));
        right = cross(up, sight) * handedness;
#else
        vec3 across = vec3(axis.xy - sight.xy / sight.z * axis.z, 0.0);
        up = unitOr(across, up);
        right = vec3(up.y, -up.x, 0.0) * handedness;
#endif
        size.y = mix(size.x, size.y, min(length(across), 1.0));
    } else if (drawn[FACING] >= facesRoundAxis) {
        vec3 axis = unitOr(VECTOR(AXIS), unitOr(opl_up * toView, vec3(0.0, 0.0, 1.0)));
        if (drawn[FACING] == facesRoundAxis) {
            up = shear * axis;
            right = unitOr(cross(up, towardsEye(center)) * handedness, right);
        } else {
            vec3 side = unitOr(cross(VECTOR(UP), axis), unitOr(cross(right, axis), up));
            right = shear * side;
            up = shear * cross(axis, side);
        }
    }
#endif
}

opl_Corner opl_spriteCorner(float pixel) {
    opl_Corner corner = opl_noCorner;
    corner.shows = size.x > 0.0 && isInSlice(center);
    opl_resize(pixel);
    face(corner.right, corner.up);
    opl_turn(corner);

    // A particle narrower than a pixel would flicker, so it is drawn one pixel wide and as much fainter.
    vec2 extent = max(size, pixel);
    float faintness = (size.x / extent.x) * (size.y / extent.y);
#if defined(PREMULTIPLIED) && !defined(OPL_PANORAMA)
    // The filter of its edges is exact for a square along the screen's axes.
    if (extent == vec2(pixel)) {
        if (drawn[FACING] >= facesRoundAxis) faintness *= abs(dot(cross(corner.right, corner.up), towardsEye(center)));
        center -= corner.right * (drawn[PIVOT] * size.x) + corner.up * (drawn[PIVOT + 1] * size.y);
        drawn[PIVOT] = drawn[PIVOT + 1] = 0.0;
        corner.right = vec3(1.0, 0.0, 0.0);
        corner.up = vec3(0.0, 1.0, 0.0);
    }
#endif
    corner.color = opl_colorOver(faintness);
    vec2 gains = opl_thin(corner.color.a * (1.0 - drawn[GLOW]) * (extent == vec2(pixel) ? opl_meanAlpha() : 1.0), opl_thinsBySize);
    corner.color.a *= gains.x;
    extent *= sqrt(gains.y);
#ifdef PREMULTIPLIED
    corner.shows = corner.shows && corner.color.a > 0.0;
#else
    corner.shows = corner.shows && gains.x > 0.0;
#endif

    corner.coordinate = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
#ifdef ONE_TRIANGLE_IF_SMALL
    // Setting a triangle up costs more than a few pixels do, so one covers the sprite and the other has no area.
    if (extent.x * extent.y < 16.0 * pixel * pixel)
        corner.coordinate = 2.0 * vec2(corner.coordinate.x, corner.coordinate.y * (1.0 - corner.coordinate.x));
#endif
    vec2 pixels = extent / pixel;
#ifdef ALIGNED
    if (drawn[FACING] >= facesRoundAxis) pixels *= vec2(opl_foreshortening(corner.right, corner.up), opl_foreshortening(corner.up, corner.right));
#endif
#ifdef FILTERS_EDGES
    opl_pixelsAcross = min(pixels.x, pixels.y);
    corner.coordinate += (2.0 * corner.coordinate - 1.0) * vec2(opl_marginFor(pixels.x), opl_marginFor(pixels.y)) * IS_SMALL;
#endif
#ifdef POINTS
    corner.coordinate = vec2(0.5);
    corner.point = center;
    corner.width = extent.x;
#else
    vec2 offset = (corner.coordinate - 0.5 - vec2(drawn[PIVOT], drawn[PIVOT + 1])) * extent;
    corner.point = center + corner.right * offset.x + corner.up * offset.y;
#endif
    return corner;
}

#ifdef OPL_RIBBON_RECORDS
// A decimated ribbon's links may be longer than its own limit; see selectRibbon().
bool opl_linksTo(vec3 other, float pixel) {
    vec3 way = other - center;
    float depth = dot(way, towardsEye(center));
    return length(way) <= opl_detail.x * opl_nodeScale || dot(way, way) - 0.984375 * depth * depth <= opl_detail.y * opl_detail.y * pixel * pixel;
}

bool opl_joins(vec3 from, vec3 to) { return distance(from, to) <= max(opl_detail.x * opl_nodeScale, opl_detail.y * pixelAt(from)); }

// A quad is the link from its record's point to the next. The two that meet at a point work its corners out alike.
opl_Corner opl_ribbonCorner(float pixel) {
    opl_Corner corner;
    vec3 before = opl_neighbour(-1), after = opl_neighbour(1);
    bool fromBefore = opl_pointsLeft.x > 0 && opl_linksTo(before, pixel);
    bool toAfter = opl_pointsLeft.y > 0 && opl_linksTo(after, pixel);
    bool isEnd = (gl_VertexID & 2) != 0;
    corner.width = max(size.x, pixel);
    opl_Joint joint = opl_findJoint(fromBefore ? before : center, toAfter ? after : center, isEnd, corner.width);
    corner.right = joint.right;
    corner.up = joint.along;
#ifdef FILTERS_EDGES
    opl_pixelsAcross = 1e6; // A coarser mipmap would only blur a ribbon.
#endif

    // Both ends must come to the same answer.
    vec3 from = isEnd ? before : center, to = isEnd ? center : after;
    corner.shows = opl_isLink && isInSlice(from) && opl_joins(from, to);
    corner.color = opl_colorOver(size.x / corner.width);
    corner.coordinate = vec2((gl_VertexID & 1) == 0 ? -joint.margin : 1.0 + joint.margin, 1.0 - clamp(drawn[TURN], 1e-5, 1.0));
    corner.point = center + corner.right * ((corner.coordinate.x - 0.5) * (corner.width * joint.gain));
    return corner;
}

#ifdef OPL_TUBES
opl_Corner opl_tubeLinkCorner() {
    bool isEnd = (gl_VertexID & 2) != 0;
    int link = opl_record - int(isEnd && opl_isLink);
    ivec2 left = opl_pointsLeft + int(isEnd && opl_isLink) * ivec2(-1, 1);
    opl_TubeEnd first = opl_tubeEndAt(link), second = opl_tubeEndAt(link + int(opl_isLink));
    vec3 before = opl_floatsAt(link - min(left.x, 1)).xyz, after = opl_floatsAt(link + min(left.y, 2)).xyz;
    bool shows = opl_isLink && isInSlice(first.center) && opl_joins(first.center, second.center);
    bvec2 isJoined = bvec2(left.x > 0 && opl_joins(before, first.center), left.y > 1 && opl_joins(second.center, after));
    opl_Corner corner = opl_tubeCorner(before, first, second, after, isJoined);
    corner.shows = corner.shows && shows;
    return corner;
}
#endif
#endif

void main() {
#ifdef POINTS
    show(gl_VertexID, 0.0);
    size.y = size.x;
#else
    show(gl_VertexID >> 2, 0.0);
#endif
    float pixel = pixelAt(center);
    opl_Corner corner;
#if defined(OPL_TUBES) && defined(OPL_RIBBON_RECORDS)
    if (drawn[FACING] == facesAsTube) corner = opl_tubeLinkCorner();
    else
#endif
#ifdef OPL_RIBBON_RECORDS
    if (opl_isRibbon != 0) corner = opl_ribbonCorner(pixel);
    else
#endif
#ifdef OPL_GLARE
    if (drawn[FACING] == facesAsGlare) corner = opl_glareCorner(pixel);
    else
#endif
    corner = opl_spriteCorner(pixel);
    paint(corner.color, corner.right, corner.up);
    place(corner.point, corner.coordinate, corner.width, corner.shows);

#ifdef POINTS
    float pixels = corner.width / pixel;
    gl_PointSize = pixels;
#ifdef FILTERS_EDGES
    if (IS_SMALL > 0.0) gl_PointSize = ceil(pixels) + 1.0;
#endif
    vec2 flip = vec2(1.0, opl_windowUp);
    window = vec4(opl_viewport.xy + (gl_Position.xy / gl_Position.w * 0.5 * flip + 0.5) * opl_viewport.zw, pixels * flip * opl_mirror);
#endif
}
