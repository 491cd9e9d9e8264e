// The corners of a ribbon at one of its points, which is `center`. A neighbour that is missing lies at the point itself.

struct opl_Joint {
    vec3 right, along;
    float gain;   // The mitre's length, in widths.
    float margin; // As opl_marginFor().
};

// Two links share a mitre, which keeps their width round a bend. At a hairpin each ends square, since a mitre would twist
// it. `isEnd` says that the link which is being drawn comes from `before`.
opl_Joint opl_findJoint(vec3 before, vec3 after, bool isEnd, float width) {
    vec3 sight = towardsEye(center);
    vec3 normal = drawn[FACING] == facesNormal ? unitOr(toView * VECTOR(AXIS), sight) : sight;
    vec3 entering = cross(center - before, normal), leaving = cross(after - center, normal);
    vec2 lengths = vec2(length(entering), length(leaving));
    entering = unitOr(entering, vec3(0.0));
    leaving = unitOr(leaving, vec3(0.0));

    // The direction of a link that is shorter than the width is mostly noise, and counts for less.
    vec3 side = entering * min(lengths.x, width) + leaving * min(lengths.y, width);
    float cosine = dot(entering, leaving);
    opl_Joint joint;
    joint.along = unitOr(after - before, opl_up);
    joint.gain = 1.0;
    if (cosine < -0.5 && min(lengths.x, lengths.y) > 0.5 * width) {
        side = isEnd ? entering : leaving;
        joint.along = normalize(isEnd ? center - before : after - center);
    } else {
        // The inner corner must stay within the shorter link.
        float roomy = min(lengths.x, lengths.y) / width * inversesqrt(max(0.5 - 0.5 * cosine, 1e-6));
        joint.gain = clamp(roomy, 1.0, max(inversesqrt(max(0.5 + 0.5 * cosine, 0.25)), 1.0));
    }

    // With no direction it shrinks to a point, so that its link has no area.
    joint.gain *= min(100.0 * max(lengths.x, lengths.y) / pixelAt(center), 1.0);
    joint.right = unitOr(side, vec3(1.0, 0.0, 0.0)) * (opl_mirror.x * opl_mirror.y);
    joint.margin = opl_marginFor(width / pixelAt(center) * (drawn[FACING] == facesNormal ? opl_foreshortening(joint.right, joint.along) : 1.0));
    return joint;
}
