uniform vec3 opl_lightInUse;

// The one colour that lights a particle which is no volume.
vec3 opl_flatLight() {
    vec3 light = mix(opl_lightByNight, opl_lightInUse, opl_dayShare), towards;
    float ceiling = max(opl_ceilings.x, max(light.r, max(light.g, light.b)));
    for (int lamp = 0; lamp < opl_hostLampCount; ++lamp) {
        vec3 diffuse = opl_hostLamp(lamp, center, 0.25 * size.x, towards, light);
        light += diffuse;
    }
    return min(light, ceiling);
}

// Lights a volume's corners from the node's LightBlock and the host's lamps.
#if defined(VOLUME) && !defined(OPL_DEPTH_ONLY) && !defined(OPL_THERMAL)
uniform vec4 opl_sunlightInUse[4]; // The sun, the sky, the ground, and what is left by night.
#if defined(ARRAY) && !defined(OPL_INSTANCE_TABLE)
uniform usamplerBuffer opl_lightData;
#else
#define opl_lightData opl_particles
#endif

vec4 opl_lightAt(int texel) { return uintBitsToFloat(texelFetch(opl_lightData, opl_lightBlock + texel)); }

#ifdef OPL_SHADOW_LAYERS
uniform sampler2DArray opl_shadowLayers;
uniform mat4 opl_toShadowLayers[4];
uniform int opl_shadowLayerCount;

float opl_hostSunAt(vec4 place) {
    for (int layer = 0; layer < opl_shadowLayerCount; ++layer) {
        vec3 inMap = (opl_toShadowLayers[layer] * place).xyz;
        float stored = textureLod(opl_shadowLayers, vec3(inMap.xy, layer), 0.0).r;
        if (stored < min(inMap.z - 0.001, 1.0)) return 0.0;
    }
    return 1.0;
}
#elif defined(OPL_SHADOW_MAPS)
uniform sampler2DShadow opl_shadowMap0, opl_shadowMap1;
uniform mat4 opl_toShadowMap0, opl_toShadowMap1;

float opl_mapLight(sampler2DShadow map, vec4 place) {
    vec3 inMap = place.xyz / place.w;
    bool isInside = place.w > 0.0 && inMap.xy == clamp(inMap.xy, 0.0, 1.0);
    return isInside ? textureLod(map, vec3(inMap.xy, min(inMap.z, 0.99999)), 0.0) : 1.0;
}

float opl_hostSunAt(vec4 place) { return min(opl_mapLight(opl_shadowMap0, opl_toShadowMap0 * place), opl_mapLight(opl_shadowMap1, opl_toShadowMap1 * place)); }
#endif

#if defined(OPL_SHADOW_MAPS) || defined(OPL_SHADOW_LAYERS)
// The map has the smoke's own shadow too, which our own map has counted. So only what is darker than that counts here.
float opl_hostShadow(vec3 point, vec3 towardsSun, float reach, float expected) {
    vec3 across = unitOr(cross(towardsSun, opl_up), vec3(1.0, 0.0, 0.0));
    vec3 up = cross(across, towardsSun);
    float sum = 0.0;
    for (int tap = 0; tap < 12; ++tap) {
        float angle = 2.39996 * float(tap);
        vec4 place = vec4(point + (across * cos(angle) + up * sin(angle)) * reach * sqrt((float(tap) + 0.5) / 12.0), 1.0);
        sum += opl_hostSunAt(place);
    }
    return min(sum / 12.0 / (0.5 * expected + 0.02), 1.0);
}
#endif

float opl_brightness(vec3 light) { return dot(light, vec3(0.3, 0.5, 0.2)); }

// Leaves in `color` what comes from all sides, and in opl_direct what comes from one direction.
void opl_lightCorner(vec3 corner) {
    opl_direct = vec4(0.0);
    opl_towardsLight = vec3(0.0, 0.0, 1.0);
    if (opl_lightBlock < 0) return;
    vec4 sunAndLamps = opl_lightAt(3);
    vec3 towardsSun = sunAndLamps.xyz;
    vec3 toEye = towardsEye(center);

    // A sprite's corners are clear, so light is taken half way to them, and on the puff's sunny side.
    vec3 outwards = (corner - center) / max(size.x, 1e-9);
    vec3 point = mix(center, corner, 0.7) + (towardsSun * 0.3 + toEye * 0.15) * size.x;
    float depth = opl_depthToSun(vec4(point, 1.0) * mat3x4(opl_lightAt(0), opl_lightAt(1), opl_lightAt(2)));
    vec3 sun = opl_sunlightInUse[0].rgb * opl_dayShare;
#if defined(OPL_SHADOW_MAPS) || defined(OPL_SHADOW_LAYERS)
    sun *= opl_hostShadow(point + towardsSun * (0.25 * size.x), towardsSun, 0.3 * size.x, exp(-depth));
#endif

    // Light that has been scattered many times reaches farther in, and the paler the smoke the more.
    float paleness = min(opl_brightness(opl_surface.albedo), 1.0);
    vec3 direct = sun * 1.15 * exp(-mix(0.75, 0.5, paleness) * depth);
    vec3 scattered = sun * (0.04 + 0.2 * paleness) * exp(-0.2 * depth);
#ifdef MESHES
    outwards = opl_surface.normal;
    scattered = vec3(0.0);
#endif
    vec3 byDay = mix(opl_sunlightInUse[2].rgb, opl_sunlightInUse[1].rgb, clamp(0.6 + 0.6 * dot(outwards, opl_up), 0.0, 1.0));
    vec3 ambient = mix(opl_sunlightInUse[3].rgb, byDay, opl_dayShare) + scattered;

    vec3 towards = towardsSun * (opl_brightness(direct) + 1e-5);
    for (int lamp = -opl_hostLampCount; lamp < int(sunAndLamps.w); ++lamp) {
        vec3 way, light;
        if (lamp < 0) {
            light = opl_hostLamp(-1 - lamp, mix(center, corner, 0.6), 0.25 * size.x, way, ambient);
        } else {
            vec4 place = opl_lightAt(4 + 2 * lamp);
            way = place.xyz - mix(center, corner, 0.6);
            light = opl_lightAt(5 + 2 * lamp).rgb / (dot(way, way) + place.w);
        }
#ifndef OPL_LINEAR_COLOR
        // A display has little range above sunlight, so a near lamp is compressed in a way that keeps its hue.
        light /= 1.0 + 0.5 * max(light.r, max(light.g, light.b));
#endif
        towards += way * inversesqrt(dot(way, way) + 1e-6) * opl_brightness(light);
#ifndef MESHES
        ambient += 0.25 * light;
#endif
        direct += 0.75 * light;
    }
    towards = normalize(towards);

#ifdef MESHES
    color.rgb *= mix(vec3(1.0), ambient + direct * max(dot(outwards, towards), 0.0), drawn[LIT]);
#else
    // Smoke throws light forwards, which makes its thin parts shine against the sun.
    float against = max(-dot(towards, toEye), 0.0);
    float sharp = against * against * against;
    opl_direct = vec4(color.rgb * direct * drawn[LIT], 0.5 * against + 1.3 * sharp * sharp);

    // surfaceLight.glsl lets less of that through a dense puff, but one that stands for several is as thin as they are.
    if (opl_alphaGain > 1.0)
        opl_direct.a *= (1.0 - 0.55 * opl_meanAlpha() * min(color.a / opl_alphaGain, 1.0)) / (1.0 - 0.55 * opl_meanAlpha() * min(color.a, 1.0));
    opl_towardsLight = opl_toTubeAxes * vec3(dot(towards, opl_right), dot(towards, opl_top), dot(towards, toEye));
    color.rgb *= mix(vec3(1.0), ambient, drawn[LIT]);
#endif
}
#else
void opl_lightCorner(vec3 corner) {}
#endif
