// Lays out one link of a tube: a rectangle on the screen that holds its volume, and what tubeFragment.glsl marches through.
#ifdef OPL_TUBES

// Tube.cpp leaves the material coordinate in the axis, and the billow, the split and the breakup in the up vector.
struct opl_TubeEnd {
    vec3 center, material, shape;
    float radius;
    float density; // The optical depth through its middle.
};

// A tube narrower than a few pixels would alias, so it is drawn wider, with the same mean opacity times width.
void opl_widen(inout opl_TubeEnd end, float sine) {
    float radius = length(vec2(end.radius, 1.5 * pixelAt(end.center)));
    float share = end.radius / radius;
    float covering = end.density * (1.0 - drawn[GLOW]) / sine;
    end.density *= share / (1.0 + 0.5 * covering * (1.0 - share));
    end.shape *= share * share;
    end.radius = radius;
}

// The slope, across the link, of the plane that it shares with a neighbour. At a sharp bend each ends square.
vec2 opl_mitreSlope(vec3 neighbour, mat3 axes) {
    // A slight tilt keeps the rays of a parallel projection out of the plane, where rounding would give them to both links or neither.
    vec3 other = unitOr(neighbour, axes[2]) * axes;
    vec3 normal = (other.z < 0.5 ? vec3(0.0, 0.0, 1.0) : other) + vec3(0.0, 0.0, 1.0) + vec3(0.0, 0.0, 0.02) * axes;
    return -normal.xy / normal.z;
}

// The shares of the way from `from` to `to` between which a sphere on it reaches the view.
vec2 opl_spanInView(vec3 from, vec3 to, float radius) {
    mat4 rows = transpose(opl_projection);
    vec2 span = vec2(0.0, 1.0);
    for (int side = 0; side < 4; ++side) {
        vec4 plane = rows[3] + rows[side >> 1] * float(2 * (side & 1) - 1);
        vec2 inside = vec2(dot(plane.xyz, from), dot(plane.xyz, to)) + plane.w + radius * length(plane.xyz);
        if (max(inside.x, inside.y) < 0.0) span.y = -1.0;
        else if (inside.x < 0.0) span.x = max(span.x, inside.x / (inside.x - inside.y));
        else if (inside.y < 0.0) span.y = min(span.y, inside.x / (inside.x - inside.y));
    }
    return span;
}

// In half pixels from the middle of the view.
vec2 opl_onScreen(vec3 point) {
    vec4 clip = opl_projection * vec4(point, 1.0);
    return clip.xy / max(clip.w, 1e-6) * opl_viewport.zw;
}

// This vertex's corner of the rectangle round two cross-sections, which have those centres, radii and slopes.
vec3 opl_boundingCorner(mat2x3 centers, vec2 radii, vec4 slopes, mat3 axes) {
    bool isPerspective = opl_projection[2][3] != 0.0;
    vec3 across = unitOr(cross(axes[2], towardsEye(centers[0])), axes[0]), deep = cross(axes[2], across);
    vec2 along = unitOr(vec3(opl_onScreen(centers[1]) - opl_onScreen(centers[0]), 0.0), vec3(1.0, 0.0, 0.0)).xy;
    mat2 turn = mat2(along.y, -along.x, along);
    vec2 low = vec2(1e30), high = vec2(-1e30), nearest = vec2(-1e30);
    for (int corner = 0; corner < 8; ++corner) {
        int end = corner >> 2;
        vec3 offset = (across * float(2 * (corner & 1) - 1) + deep * float((corner & 2) - 1)) * radii[end];
        vec3 point = centers[end] + offset + axes[2] * dot(end == 0 ? slopes.xy : slopes.zw, (offset * axes).xy);
        vec2 seen = opl_onScreen(point) * turn;
        low = min(low, seen);
        high = max(high, seen);
        nearest[end] = max(nearest[end], point.z);
    }
    vec2 side = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
    float z = max(nearest.x, nearest.y), least = 0.02 * min(radii.x, radii.y);
    if (isPerspective && z > -least) return opl_unproject(2.0 * side - 1.0, -least);

    // With the scene's depth the march stops at surfaces by itself. Otherwise the depth test has to do that.
    return opl_unproject(turn * mix(low - 0.5, high + 0.5, side) / opl_viewport.zw, opl_hasSceneDepth() ? z : mix(nearest.x, nearest.y, side.y));
}

// An end that is not joined to its neighbour gets a round cap. It moves `center` to where this vertex takes its light.
opl_Corner opl_tubeCorner(vec3 before, opl_TubeEnd first, opl_TubeEnd second, vec3 after, bvec2 isJoined) {
    float span = max(distance(first.center, second.center), 1e-6);
    mat3 axes;
    axes[2] = unitOr(second.center - first.center, opl_up);
    axes[0] = unitOr(cross(opl_up, axes[2]), unitOr(cross(toView[0], axes[2]), normalize(toView[1])));
    axes[1] = cross(axes[2], axes[0]);
    opl_Corner corner = opl_noCorner;
#ifdef FILTERS_EDGES
    opl_pixelsAcross = 1e6;
#endif
    corner.shows = max(first.density * first.radius, second.density * second.radius) > 0.0 && first.center != second.center;
    opl_widen(first, max(length(cross(axes[2], towardsEye(first.center))), 0.1));
    opl_widen(second, max(length(cross(axes[2], towardsEye(second.center))), 0.1));
    vec2 caps = vec2(not(isJoined));
    opl_tubeSlopes = vec4(opl_mitreSlope(first.center - before, axes), opl_mitreSlope(after - second.center, axes)) * (1.0 - caps.xxyy);
    opl_tubeSizes = vec4(first.radius, second.radius, first.density, second.density);
    opl_tubeShapes = mat2x4(first.shape, caps.x, second.shape, caps.y);

    const mat3 oblique = mat3(2.0, 3.0, 6.0, 3.0, -6.0, 2.0, 6.0, 2.0, -3.0) / 7.0;
    mat3 toMaterial = transpose(toView) / dot(toView[0], toView[0]);
    vec3 step = second.material - first.material;
    step -= OPL_MATERIAL_PERIOD * floor(step / OPL_MATERIAL_PERIOD + 0.5);
    opl_tubeMaterial = transpose(oblique * mat4x3(toMaterial * axes[0], toMaterial * axes[1], step / span, first.material));

    float swell = 1.0 + 0.5 * max(first.shape.x, second.shape.x);
    vec2 seen = opl_spanInView(first.center, second.center, 1.2 * swell * max(first.radius, second.radius));
    corner.shows = corner.shows && seen.x < seen.y;
    mat2x3 centers = mat2x3(mix(first.center, second.center, seen.x), mix(first.center, second.center, seen.y));
    vec2 radii = swell * mix(vec2(first.radius), vec2(second.radius), seen);
    corner.point = opl_boundingCorner(centers + outerProduct(axes[2], radii * vec2(-caps.x, caps.y)), radii, opl_tubeSlopes, axes);
    opl_tubePoint = vec4((corner.point - first.center) * axes, span);
    opl_tubeSight = (opl_projection[2][3] == 0.0 ? vec3(0.0, 0.0, -1.0) : corner.point) * axes;

    center = centers[(gl_VertexID >> 1) & 1];
    corner.right = unitOr(cross(axes[2], towardsEye(center)), axes[0]);
    corner.up = cross(towardsEye(center), corner.right);
    opl_toTubeAxes = transpose(axes) * mat3(corner.right, corner.up, towardsEye(center));
    corner.color = vec4(VECTOR(COLOR), 1.0);
    return corner;
}
#endif
