// Sweeps a segment through the texels of TriangleTree::asTexels(). It mirrors collision/TriangleTreeSweep.cpp.

struct Nearest {
    float share;
    vec3 normal;
    float depth;
    uint number;
};

void touchTriangle(usamplerBuffer tree, int first, vec3 from, vec3 travel, float skin, inout Nearest nearest) {
    uvec4 head = texelFetch(tree, first);
    // Corners are relative to the segment's start, for float precision.
    vec3 corners[3] = vec3[3](uintBitsToFloat(head.xyz) - from, uintBitsToFloat(texelFetch(tree, first + 1).xyz) - from,
                              uintBitsToFloat(texelFetch(tree, first + 2).xyz) - from);
    vec3 normal = normalize(cross(corners[1] - corners[0], corners[2] - corners[0]));
    float signedGap = -dot(corners[0], normal);
    float gap = abs(signedGap);
    float side = signedGap < 0.0 ? -1.0 : 1.0;
    float closing = -dot(travel, normal) * side;
    if (!(closing > 0.0) || gap - closing >= skin) return;

    float enters = max(gap - skin, 0.0) / closing;
    float leaves = min((gap + skin / 4.0) / closing, 1.0);
    for (int edge = 0; edge < 3; ++edge) {
        vec3 inwards = normalize(cross(normal, corners[(edge + 1) % 3] - corners[edge]));
        float inside = skin / 4.0 - dot(corners[edge], inwards);
        float change = dot(travel, inwards);
        if (change > 0.0) enters = max(enters, -inside / change);
        else if (change < 0.0) leaves = min(leaves, -inside / change);
        else if (inside < 0.0) leaves = -1.0;
    }
    if (enters > leaves || enters > nearest.share || (enters == nearest.share && head.w > nearest.number)) return;
    vec3 point = travel * enters;
    if (any(lessThan(point, min(min(corners[0], corners[1]), corners[2]) - 1.5 * skin))) return;
    if (any(greaterThan(point, max(max(corners[0], corners[1]), corners[2]) + 1.5 * skin))) return;
    nearest = Nearest(enters, normal * side, max(skin - (gap - closing * enters), 0.0), head.w);
}

// Returns the time of impact (2 for none), the normal's X, Y and Z, and the penetration depth. `toMesh` is all zeros
// for a collider that is missing.
float[5] sweepTree(usamplerBuffer tree, mat4 toMesh, vec3 point, vec3 segment) {
    float scale = length(toMesh[0].xyz);
    float skin = (skinAtOrigin + skinGrowth * max(max(abs(point.x), abs(point.y)), abs(point.z))) * scale;
    vec3 from = (toMesh * vec4(point, 1.0)).xyz;
    vec3 travel = mat3(toMesh) * segment;
    vec3 perTravel = 1.0 / mix(travel, vec3(1e-30), lessThan(abs(travel), vec3(1e-30)));
    Nearest nearest = Nearest(2.0, vec3(0.0), 0.0, 0u);

    // Stackless BVH traversal: each node has a skip link to the node after its subtree.
    int end = dot(travel, travel) > 0.0 ? int(texelFetch(tree, 0).w) : 0;
    for (int node = 0; node < end;) {
        uvec4 low = texelFetch(tree, node);
        uvec4 high = texelFetch(tree, node + 1);
        vec3 first = (uintBitsToFloat(low.xyz) - from - 2.0 * skin) * perTravel;
        vec3 second = (uintBitsToFloat(high.xyz) - from + 2.0 * skin) * perTravel;
        vec3 enters = min(first, second);
        vec3 leaves = max(first, second);
        bool crosses = max(max(enters.x, enters.y), max(enters.z, 0.0)) <= min(min(leaves.x, leaves.y), min(leaves.z, min(nearest.share, 1.0)));
        int triangles = crosses ? int(high.w) : 0;
        for (int each = 0; each < triangles; ++each) touchTriangle(tree, node + 2 + 3 * each, from, travel, skin, nearest);
        node = crosses && high.w == 0u ? node + 2 : int(low.w);
    }
    if (nearest.share > 1.0) return float[5](2.0, 0.0, 0.0, 0.0, 0.0);
    vec3 normal = normalize(nearest.normal * mat3(toMesh));
    return float[5](nearest.share, normal.x, normal.y, normal.z, nearest.depth / scale);
}
