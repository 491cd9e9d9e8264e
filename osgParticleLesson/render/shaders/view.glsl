// The host's projection, fog and clip planes, and the weather. Points are in view space.

uniform vec3 opl_fogColorInUse;
uniform vec4 opl_fogInUse; // The fog factor is clamp(x + y * depth) * exp(-z * depth - w * depth * depth).

const vec4 nowhere = vec4(2.0, 2.0, 2.0, 1.0);

vec3 towardsEye(vec3 point) { return opl_projection[2][3] == 0.0 ? vec3(0.0, 0.0, 1.0) : normalize(-point); }

vec3 unitOr(vec3 vector, vec3 otherwise) { return dot(vector, vector) > 1e-30 ? normalize(vector) : otherwise; }

// The length that covers one pixel at a point.
float pixelAt(vec3 point) {
#ifdef OPL_PANORAMA
    point.z = -length(point);
#endif
    return 2.0 * abs((opl_projection[2][3] * point.z + opl_projection[3][3]) / opl_projection[1][1]) / opl_viewport.w;
}

uniform vec3 opl_weather; // Its extinction; the constant term of the ceiling's equation; and the ground's curvature.
uniform vec3 opl_zenithAtEye;

// The share of a point's light that gets through the rain or snow. The line is below the ceiling between the roots of
// curvature t^2 / 2 + climb t = headroom.
float opl_throughWeather(vec3 point) {
    float reach = opl_projection[2][3] == 0.0 ? max(-point.z, 0.0) : length(point);
    float climb = opl_projection[2][3] == 0.0 ? -opl_zenithAtEye.z : dot(point, opl_zenithAtEye) / max(reach, 1e-9);
    float discriminant = climb * climb + 2.0 * opl_weather.z * opl_weather.y;
    if (opl_weather.x == 0.0 || discriminant <= 0.0) return 1.0;
    float sum = -climb - (climb < 0.0 ? -1.0 : 1.0) * sqrt(discriminant);
    vec2 roots = clamp(vec2(sum / opl_weather.z, -2.0 * opl_weather.y / sum), 0.0, reach);
    return exp(-opl_weather.x * abs(roots.x - roots.y));
}

// The share of a point's light that the fog and the weather let through.
float opl_clearness(vec3 point) {
#ifdef OPL_PANORAMA
    float depth = length(point);
#else
    float depth = abs(point.z);
#endif
    return clamp(opl_fogInUse.x + opl_fogInUse.y * depth, 0.0, 1.0) * exp(-depth * (opl_fogInUse.z + opl_fogInUse.w * depth)) * opl_throughWeather(point);
}

vec4 opl_project(vec3 point) {
    vec4 clip = opl_projection * vec4(point, 1.0);
#ifdef OPL_LOGARITHMIC_DEPTH
    clip.z = mix(opl_depthCurveInUse.z, 1.0, opl_logarithmicDepth(clip.w)) * clip.w;
#endif
    return clip;
}

#ifdef OPL_CLIP_PLANES
#define CLIP(plane, point) gl_ClipDistance[plane] = dot(opl_clipPlanes[plane], point)
#define CLIP_AT(point) CLIP(0, point), CLIP(1, point), CLIP(2, point), CLIP(3, point), CLIP(4, point), CLIP(5, point), CLIP(6, point), CLIP(7, point)
#else
#define CLIP_AT(point)
#endif
