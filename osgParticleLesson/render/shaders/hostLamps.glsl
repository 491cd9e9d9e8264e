// The host's point and spot lights, as host::Lights lays them out, with OpenGL's attenuation and cones.
uniform vec3 opl_lightByNight;
uniform vec4 opl_surfaceLight[3]; // As host::Lights::forSurfaces().
uniform vec4 opl_hostLamps[40];
uniform int opl_hostLampCount;

// Returns its diffuse light at a point, and adds its ambient light. Over `radius`, the edge of a cone is blurred.
vec3 opl_hostLamp(int lamp, vec3 point, float radius, out vec3 towards, inout vec3 ambient) {
    vec3 way = opl_hostLamps[5 * lamp].xyz - point;
    vec4 ambientAndExponent = opl_hostLamps[5 * lamp + 2];
    vec4 cone = opl_hostLamps[5 * lamp + 3];
    float range = sqrt(dot(way, way) + radius * radius + 1e-12);
    towards = unitOr(way, -cone.xyz);
    float cosine = clamp(-dot(towards, cone.xyz), -1.0, 1.0);
    float share = clamp(0.5 + (cone.w - acos(cosine)) / max(2.0 * radius / range, 1e-4), 0.0, 1.0) *
                  pow(max(cosine, 1e-6), ambientAndExponent.w) / max(dot(opl_hostLamps[5 * lamp + 4].xyz, vec3(1.0, range, range * range)), 1e-6);
    ambient += ambientAndExponent.rgb * share;
    return opl_hostLamps[5 * lamp + 1].rgb * share;
}

// The light on a surface, as fixed-function lighting gives it.
vec3 opl_lightOn(vec3 point, vec3 normal, float dayShare) {
    vec3 light = mix(opl_lightByNight, opl_surfaceLight[2].rgb + opl_surfaceLight[1].rgb * max(dot(normal, opl_surfaceLight[0].xyz), 0.0), dayShare);
    for (int lamp = 0; lamp < opl_hostLampCount; ++lamp) {
        vec3 towards, diffuse = opl_hostLamp(lamp, point, 0.0, towards, light);
        light += diffuse * max(dot(normal, towards), 0.0);
    }
    return light;
}
