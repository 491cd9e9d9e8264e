#pragma once

namespace particleTools {

/// The patterns of the ground and the sea repeat after this many metres, so moving them by that much does not show.
inline constexpr double patternPeriod = 64.0;

/// The fragment shaders of the sky, the ground and the sea take the sky's colour from this. All directions are in the
/// world.
inline constexpr const char* skyFunction = R"(
uniform vec3 towardsSun;
in vec3 sight;
out vec4 fragment;
vec3 skyColor(vec3 way) {
    float day = smoothstep(-0.14, 0.25, towardsSun.z);
    float low = exp(-5.0 * max(way.z, 0.0));
    float sunward = max(dot(way, towardsSun), 0.0);
    vec3 sky = mix(vec3(0.012, 0.016, 0.035) + 0.018 * low, mix(vec3(0.2, 0.4, 0.75), vec3(0.68, 0.77, 0.86), low), day);
    float dusk = smoothstep(-0.16, 0.0, towardsSun.z) * smoothstep(0.35, 0.02, towardsSun.z);
    sky += dusk * low * (0.25 + 0.75 * pow(sunward, 4.0)) * vec3(0.75, 0.24, -0.08);
    return sky + smoothstep(-0.03, 0.02, towardsSun.z) * (0.3 * pow(sunward, 90.0) + smoothstep(0.9998, 0.9999, sunward)) * vec3(1.0, 0.8, 0.5);
}

// The colour of a surface as it is seen from `sight` away. The air thins with height.
vec3 throughHaze(vec3 color, vec3 sight) {
    vec3 air = skyColor(normalize(vec3(sight.xy, 0.0) + 1e-6) * 0.999);
    return mix(air, color, exp(-length(sight) / (9000.0 + 4.0 * abs(sight.z))));
}
)";

/// The colours of the ground and of the sea. The sky's shader has them too, for what lies beyond their meshes.
inline constexpr const char* surfaceFunctions = R"(
uniform vec3 sunOnGround;
float chance(vec2 cell) { return fract(sin(dot(cell, vec2(12.9898, 78.233))) * 43758.5453); }
float patches(vec2 place, float perMetre, float period) {
    vec2 cell = floor(place * perMetre), share = smoothstep(0.0, 1.0, fract(place * perMetre));
    vec2 low = mod(cell, period * perMetre), high = mod(cell + 1.0, period * perMetre);
    float value = mix(mix(chance(low), chance(vec2(high.x, low.y)), share.x), mix(chance(vec2(low.x, high.y)), chance(high), share.x), share.y);
    return (value - 0.5) * clamp(1.0 - perMetre * length(fwidth(place)), 0.0, 1.0);
}

// `close` is a place in the pattern of 64 m, and `world` the same place in the world, where floats are coarser.
vec3 groundColor(vec2 close, vec2 world, vec3 light) {
    world += vec2(5230.0, 1710.0);
    float wide = patches(world, 1.0 / 2048.0, 131072.0) + patches(world, 1.0 / 512.0, 131072.0) + 0.8 * patches(world, 1.0 / 128.0, 131072.0) + 0.7 * patches(world, 1.0 / 32.0, 16384.0);
    float dryness = 0.55 * wide + 0.5 * patches(close, 0.125, 64.0) + 0.5 * patches(close, 0.75, 64.0);
    vec3 albedo = mix(vec3(0.3, 0.32, 0.19), vec3(0.48, 0.42, 0.31), smoothstep(-0.5, 0.5, dryness));
    albedo *= 1.0 + 0.25 * patches(close, 4.0, 64.0) + 0.3 * patches(close, 19.0, 64.0);
    return albedo * light / (1.0 + 0.15 * light);
}

vec3 seaColor(vec3 normal, vec3 way) {
    vec3 mirrored = reflect(way, normal);
    float fresnel = 0.03 + 0.6 * pow(1.0 - clamp(0.12 - 0.88 * dot(way, normal), 0.0, 1.0), 4.0);
    return mix(vec3(0.05, 0.17, 0.24) * sunOnGround, skyColor(normalize(vec3(mirrored.xy, abs(mirrored.z) + 0.1))), fresnel);
}
)";

} // namespace particleTools
