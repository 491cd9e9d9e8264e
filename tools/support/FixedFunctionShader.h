#pragma once

namespace particleTools {

/// The lighting equation of OpenGL 2.1, at each vertex, for one side and a viewer at infinity.
inline constexpr const char* fixedFunctionVertex = R"(#version 330
uniform mat4 osg_ModelViewMatrix, osg_ProjectionMatrix;
uniform mat3 osg_NormalMatrix;
uniform vec4 material[4]; // Ambient, diffuse, specular and emission.
uniform bvec4 followsColor;
uniform float shininess;
uniform vec4 sceneAmbient;
uniform int lightCount; // It is -1 if lighting is off.
uniform vec4 lights[48]; // Place, ambient, diffuse, specular, axis with the cone's cosine, and attenuation with the exponent.
uniform vec4 clipPlanes[6];
in vec4 osg_Vertex, osg_Color, osg_MultiTexCoord0;
in vec3 osg_Normal;
out vec4 color;
out vec2 coordinate;
out float depth;

vec4 reflectance(int kind) { return followsColor[kind] ? osg_Color : material[kind]; }

void main() {
    vec4 point = osg_ModelViewMatrix * osg_Vertex;
    vec3 normal = normalize(osg_NormalMatrix * osg_Normal);
    vec3 sum = reflectance(3).rgb + reflectance(0).rgb * sceneAmbient.rgb;
    for (int first = 0; first < 6 * lightCount; first += 6) {
        vec3 way = lights[first].xyz - point.xyz * lights[first].w, towards = normalize(way);
        vec4 cone = lights[first + 4], falloff = lights[first + 5];
        float share = lights[first].w == 0.0 ? 1.0 : 1.0 / dot(falloff.xyz, vec3(1.0, length(way), dot(way, way)));
        float cosine = -dot(towards, cone.xyz), facing = max(dot(normal, towards), 0.0);
        if (cone.w >= 0.0) share *= cosine < cone.w ? 0.0 : pow(max(cosine, 1e-6), falloff.w);
        float gloss = facing > 0.0 ? pow(max(dot(normal, normalize(towards + vec3(0.0, 0.0, 1.0))), 1e-6), shininess) : 0.0;
        sum += share * (reflectance(0) * lights[first + 1] + reflectance(1) * lights[first + 2] * facing + reflectance(2) * lights[first + 3] * gloss).rgb;
    }
    color = clamp(lightCount < 0 ? osg_Color : vec4(sum, reflectance(1).a), 0.0, 1.0);
    coordinate = osg_MultiTexCoord0.xy;
    depth = -point.z;
#define CLIP(plane) gl_ClipDistance[plane] = dot(clipPlanes[plane], point)
    CLIP(0), CLIP(1), CLIP(2), CLIP(3), CLIP(4), CLIP(5);
    gl_Position = osg_ProjectionMatrix * point;
})";

inline constexpr const char* fixedFunctionFragment = R"(#version 330
uniform sampler2D picture;
uniform bool hasPicture;
uniform vec4 fog; // The factor is clamp(x + y * depth) * exp(-z * depth - w * depth * depth).
uniform vec4 fogColor;
in vec4 color;
in vec2 coordinate;
in float depth;
layout(location = 0) out vec4 fragment;

void main() {
    fragment = hasPicture ? color * texture(picture, coordinate) : color;
    float away = abs(depth);
    fragment.rgb = mix(fogColor.rgb, fragment.rgb, clamp(fog.x + fog.y * away, 0.0, 1.0) * exp(-away * (fog.z + fog.w * away)));
})";

} // namespace particleTools
