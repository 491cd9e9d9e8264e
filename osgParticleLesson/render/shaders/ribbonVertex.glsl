// Each quad is one link. The two that meet at a point work its corners out alike, so there is no gap between them.

struct Points {
    vec3 before, here, after; // A neighbour that is missing lies at the point itself.
    bool isLinked;            // On this quad's side.
};

#ifdef TRAIL_POINTS

const bool runsForwards = false; // Whether a link's second point is the newer.

float wordAt(int word) { return uintBitsToFloat(texelFetch(opl_particles, firstTexel + (word >> 2) * opl_planeStride)[word & 3]); }

vec3 stored(int index) {
    int word = TRAIL_WORD + 3 * index;
    vec3 behind = vec3(wordAt(word), wordAt(word + 1), wordAt(word + 2)) - VECTOR(TRAIL_HEAD);
#ifdef WRAPPED
    // Particles that fill a volume are simulated along upright axes.
    if (drawn[IN_WORLD] > 0.5) return center + mat3(opl_uprightToView) * behind;
#endif
    return center + toView * behind;
}

// The last point slides up to the one before it, so that the tail moves smoothly.
vec3 trailPoint(int point) {
    if (point <= 0) return center;
    if (point < TRAIL_POINTS) return stored(point - 1);
    return mix(stored(TRAIL_POINTS - 1), stored(TRAIL_POINTS - 2), min(drawn[AGE], 1.0));
}

Points findPoints(int link, int end) {
    int point = link % TRAIL_POINTS + end;
    show(link / TRAIL_POINTS, float(point));
    return Points(trailPoint(point + 1), trailPoint(point), trailPoint(point - 1), drawn[AGE] >= 0.0 && isInSlice(center));
}

#else

const bool runsForwards = true;

// Its centre and its age, which is negative if there is no such particle.
vec4 ribbonPoint(int point) {
    show(clamp(point, 0, opl_run.y - 1), 0.0);
    return vec4(center, point >= 0 && point < opl_run.y && drawn[AGE] < 1e29 ? max(drawn[AGE], 0.0) : -1.0);
}

bool links(vec4 older, vec4 newer) {
    return min(older.w, newer.w) >= 0.0 && distance(older.xyz, newer.xyz) <= longestLink * opl_nodeScale;
}

Points findPoints(int link, int end) {
    vec4 before = ribbonPoint(link + end - 1);
    vec4 after = ribbonPoint(link + end + 1);
    vec4 here = ribbonPoint(link + end);
    bool fromBefore = links(before, here);
    bool toAfter = links(here, after);
    return Points(fromBefore ? before.xyz : here.xyz, here.xyz, toAfter ? after.xyz : here.xyz,
                 end == 0 ? toAfter && isInSlice(here.xyz) : fromBefore && isInSlice(before.xyz));
}

#endif

#ifdef OPL_TUBES

opl_TubeEnd shownEnd() { return opl_TubeEnd(center, VECTOR(AXIS), VECTOR(UP), 0.5 * size.x, max(drawn[COLOR + 3], 0.0)); }

void main() {
    int link = gl_VertexID >> 2;
    bool isEnd = (gl_VertexID & 2) != 0;

    // This vertex's own end is shown last.
    vec4 points[4];
    opl_TubeEnd ends[4];
    for (int turn = 0; turn < 4; ++turn) {
        int point = (turn + (isEnd ? 3 : 2)) & 3;
        points[point] = ribbonPoint(link + point - 1);
        ends[point] = shownEnd();
    }
    bvec2 isJoined = bvec2(links(points[0], points[1]), links(points[2], points[3]));
    opl_Corner corner = opl_tubeCorner(points[0].xyz, ends[1], ends[2], points[3].xyz, isJoined);
    paint(corner.color, corner.right, corner.up);
    place(corner.point, corner.coordinate, 1.0, corner.shows && links(points[1], points[2]) && isInSlice(points[1].xyz));
}

#else

void main() {
    Points points = findPoints(gl_VertexID >> 2, (gl_VertexID >> 1) & 1);
    vec3 head = center;
    center = points.here;
    float width = max(size.x, pixelAt(center));
    vec4 own = opl_colorOver(size.x / width);
#ifdef TRAIL_POINTS
    center = head;
    vec2 gains = opl_thin(own.a * (1.0 - drawn[GLOW]), opl_thinsBySize);
    center = points.here;
    own.a *= gains.x;
    width *= gains.y;
    points.isLinked = points.isLinked && gains.x > 0.0;
#endif
    opl_Joint sides = opl_findJoint(points.before, points.after, ((gl_VertexID & 2) != 0) == runsForwards, width);
#ifdef FILTERS_EDGES
    opl_pixelsAcross = 1e6; // A coarser mipmap would only blur a ribbon.
#endif
    paint(own, sides.right, sides.along);
    vec2 coordinate = vec2((gl_VertexID & 1) == 0 ? -sides.margin : 1.0 + sides.margin, 1.0 - min(drawn[ALONG], 1.0));
    place(center + sides.right * ((coordinate.x - 0.5) * width * sides.gain), coordinate, width, points.isLinked);
}

#endif
