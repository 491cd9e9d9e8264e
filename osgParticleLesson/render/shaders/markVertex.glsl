// Reads a mark as MarkLeaf.cpp writes it, and covers the pixels that it may touch with one quad.

uniform usamplerBuffer opl_particles;
uniform ivec4 opl_run;       // The word where the order starts, its length, and the first texel of the records.
uniform vec4 opl_sunInView;  // Its w is 0 if there is no sun.

vec4 opl_floatsAt(int texel) { return uintBitsToFloat(texelFetch(opl_particles, texel)); }
bool opl_joinsNext(int record) { return texelFetch(opl_particles, record).w >= 0x80000000u; }

vec3 opl_across(vec3 vector, vec3 axis) { return vector - axis * dot(vector, axis); }

// The plane that two links share. Both work it out from the same numbers. At a hairpin each ends square.
vec3 opl_mitre(vec3 entering, vec3 leaving, vec3 axis, vec3 own) {
    entering = unitOr(opl_across(entering, axis), vec3(0.0));
    leaving = unitOr(opl_across(leaving, axis), vec3(0.0));
    return dot(entering, leaving) < -0.5 ? own : unitOr(entering + leaving, own);
}

vec3 opl_cellAt(float number, vec4 grid) {
    float row = floor((number + 0.5) / grid.x);
    return vec3((number - row * grid.x) / grid.x, 1.0 - (floor(mod(row + 0.5, grid.y)) + 1.0) / grid.y, grid.z + floor(mod(number + 0.5, grid.w)));
}

vec4 opl_colorOf(vec4 own) {
#ifdef OPL_THERMAL
    return opl_senseHeat(own.a);
#else
    return vec4(opl_toWorkingSpace(own.rgb), own.a);
#endif
}

// A corner of the rectangle on the screen that holds a box, which `sides` reach from its middle. The rectangle lies along
// the box, unless that reaches far off the screen.
vec2 opl_coverBox(vec3 middle, mat3 sides, vec2 corner) {
    vec4 clipMiddle = opl_projection * vec4(middle, 1.0);
    mat3x4 clipSides = mat3x4(opl_projection) * sides;
    vec4 clips[8];
    float nearest = 1e30, farthest = -1e30, widest = 0.0;
    for (int index = 0; index < 8; ++index) {
        clips[index] = clipMiddle + clipSides * (2.0 * vec3(index & 1, index >> 1 & 1, index >> 2) - 1.0);
        nearest = min(nearest, clips[index].w);
        farthest = max(farthest, clips[index].w);
        widest = max(widest, max(abs(clips[index].x), abs(clips[index].y)));
    }
    if (farthest <= 0.0) return vec2(2.0);
    vec2 pixels = 0.5 * opl_viewport.zw;
    vec2 low = vec2(1e30), high = vec2(-1e30);
    if (widest < 4.0 * nearest) {
        vec2 way = (clips[2].xy / clips[2].w - clips[0].xy / clips[0].w) * pixels;
        vec2 other = (clips[1].xy / clips[1].w - clips[0].xy / clips[0].w) * pixels;
        way = unitOr(vec3(dot(way, way) > dot(other, other) ? way : other, 0.0), vec3(1.0, 0.0, 0.0)).xy;
        mat2 turn = mat2(way, -way.y, way.x);
        for (int index = 0; index < 8; ++index) {
            vec2 place = (clips[index].xy / clips[index].w * pixels) * turn;
            low = min(low, place);
            high = max(high, place);
        }
        return turn * mix(low - 1.0, high + 1.0, corner) / pixels;
    }

    // Each edge is clipped just in front of the eye.
    float least = 1e-5 * farthest;
    for (int edge = 0; edge < 24; ++edge) {
        vec4 from = clips[edge & 7], to = clips[(edge & 7) ^ (1 << (edge >> 3))];
        if (from.w < least && to.w < least) continue;
        vec2 place = from.w < least ? mix(from.xy, to.xy, (least - from.w) / (to.w - from.w)) / least : from.xy / from.w;
        low = min(low, place);
        high = max(high, place);
    }
    return clamp(mix(low - 1.0 / pixels, high + 1.0 / pixels, corner), -1.0, 1.0);
}

void main() {
    int word = opl_run.x + (gl_VertexID >> 2);
    int record = opl_run.z + int(texelFetch(opl_particles, word >> 2)[word & 3]);
    uvec4 place = texelFetch(opl_particles, record);
    int header = opl_run.z + int(place.w & 0x7FFFFFFFu);
    ivec4 kind = ivec4(texelFetch(opl_particles, header));
    int stride = kind.x;
    opl_picture = kind.y;
    opl_traits = kind.z;
    bool isLink = (kind.z & opl_isLink) != 0;

    vec3 first = uintBitsToFloat(place.xyz);
    vec4 axisAndWidth = opl_floatsAt(record + 2 * stride), top = opl_floatsAt(record + 3 * stride);
    vec4 limits = opl_floatsAt(record + 4 * stride), cells = opl_floatsAt(record + 5 * stride), zenith = opl_floatsAt(record + 6 * stride);
    drawn[GLOW] = limits.z;
    drawn[TEMPERATURE] = cells.w;
    drawn[ABSORPTION] = zenith.w;
    opl_firstColor = opl_lastColor = opl_colorOf(opl_floatsAt(record + stride));

    vec3 axis = axisAndWidth.xyz, way = top.xyz * top.w, firstPlane = top.xyz, lastPlane = top.xyz;
    opl_ends = vec4(axisAndWidth.ww, 0.0, 1.0);
    if (isLink) {
        vec3 last = opl_floatsAt(record + 1).xyz;
        vec4 lastAxisAndWidth = opl_floatsAt(record + 1 + 2 * stride);
        way = last - first;
        axis = unitOr(axis + lastAxisAndWidth.xyz, axis);
        vec3 own = unitOr(opl_across(way, axis), vec3(0.0));
        bool hasBefore = record > header + 2 && opl_joinsNext(record - 1);
        firstPlane = opl_mitre(hasBefore ? first - opl_floatsAt(record - 1).xyz : way, way, axisAndWidth.xyz, own);
        lastPlane = opl_mitre(way, opl_joinsNext(record + 1) ? opl_floatsAt(record + 2).xyz - last : way, lastAxisAndWidth.xyz, own);
        opl_ends = vec4(axisAndWidth.w, lastAxisAndWidth.w, 1.0 - top.w, 1.0 - opl_floatsAt(record + 1 + 3 * stride).w);
        opl_lastColor = opl_colorOf(opl_floatsAt(record + 1 + stride));
    } else {
        first -= 0.5 * way;
    }
    float span = length(opl_across(way, axis));
    vec3 along = opl_across(way, axis) / max(span, 1e-20), side = cross(along, axis);
    float rise = dot(way, axis) / max(span, 1e-20);

    // As View::findDaylight().
    float daylight = (kind.z & opl_isOnGlobe) != 0 && opl_sunInView.w > 0.0 ? smoothstep(-0.01745, 0.06976, dot(zenith.xyz, opl_sunInView.xyz)) : 1.0;
    opl_start = vec4(first, limits.x);
    opl_along = vec4(along, span);
    opl_axis = vec4(axis, rise);
    opl_firstPlane = vec4(firstPlane, limits.y);
    opl_lastPlane = vec4(lastPlane, daylight);
    opl_shading = vec4(limits.zw, cells.w, (kind.z & opl_isMirrored) != 0 ? -1.0 : 1.0);
    vec4 grid = opl_floatsAt(header + 1);
    cell = opl_cellAt(cells.x, grid);
    nextCell = opl_cellAt(cells.y, grid);
    cellShape = vec3(1.0 / grid.xy, cells.z);

    // A mitre that leans reaches beyond the link's end.
    vec3 middle = first + 0.5 * way;
    float pixel = pixelAt(middle), halfWidth = 0.5 * max(opl_ends.x, opl_ends.y), height = limits.x + pixel;
    vec3 extent = vec3(0.0, halfWidth, opl_projects ? height + 0.5 * abs(rise) * span : 0.0);
    mat3 frame = mat3(along, side, axis);
    vec3 firstLean = abs(firstPlane * frame), lastLean = abs(lastPlane * frame);
    float halfSpan = 0.5 * span + max(dot(firstLean, extent) / max(firstLean.x, 0.3), dot(lastLean, extent) / max(lastLean.x, 0.3));
    vec3 slanted = along + axis * rise;
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1);
    vec4 clip;
    if (opl_projects) {
        vec2 onScreen = opl_coverBox(middle, mat3(side * halfWidth, slanted * halfSpan, axis * height), corner);
        float depth = opl_projection[2][3] == 0.0 ? middle.z : min(middle.z, -halfWidth);
        clip.w = opl_projection[2][3] * depth + opl_projection[3][3];
        clip.xyz = vec3(onScreen, 0.5) * clip.w;
        opl_onQuad = vec3(inverse(mat2(opl_projection)) * (clip.xy - opl_projection[2].xy * depth - opl_projection[3].xy), depth);
#ifdef OPL_CLIP_PLANES
#define KEEP(plane) gl_ClipDistance[plane] = 1.0
        KEEP(0), KEEP(1), KEEP(2), KEEP(3), KEEP(4), KEEP(5), KEEP(6), KEEP(7);
#endif
    } else {
        // The margin is for the filter of its edges. It is drawn nearer than it is, by more than the depth's error.
        float facing = max(abs(dot(axis, towardsEye(middle))), 0.02);
        vec2 reach = (2.0 * corner - 1.0) * (vec2(halfWidth, halfSpan) + pixel / facing);
        vec3 point = middle + side * reach.x + slanted * reach.y;
        float bias = 0.01 + 0.25 * pixel / facing;
        opl_onQuad = opl_projection[2][3] == 0.0 ? point + vec3(0.0, 0.0, bias) : point * max(1.0 - bias / length(middle), 0.9);
        clip = opl_project(opl_onQuad);
        clip.z -= sign(opl_depthRange.z * (opl_depthRange.y - opl_depthRange.x)) * 8.0 * opl_depthQuantum * clip.w;
        CLIP_AT(vec4(point, 1.0));
    }
    opl_surface = opl_Surface(opl_onQuad, axis, vec3(0.0), opl_firstColor.rgb, opl_firstColor.rgb * limits.z, min(opl_firstColor.a, 1.0), corner, cells.w);
#ifdef OPL_VERTEX_HOOK
    hookVertex(vec4(opl_onQuad, 1.0), clip);
    if (opl_projects) clip.z = 0.5 * clip.w;
#endif
    gl_Position = span > 1e-4 * halfWidth && halfWidth > 0.0 && max(opl_firstColor.a, opl_lastColor.a) > 0.0 ? clip : nowhere;
}
