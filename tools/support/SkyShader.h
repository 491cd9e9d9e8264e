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
)";

} // namespace particleTools
