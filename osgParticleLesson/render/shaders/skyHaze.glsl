// The haze that osgEarth's sky puts over its terrain. It is O'Neil's single scattering, with that sky's constants and its two samples.
#if defined(OPL_ATMOSPHERE) && !defined(OPL_THERMAL) && !defined(OPL_DEPTH_ONLY)
#define OPL_SKY_HAZE
uniform vec4 opl_atmosphere[3]; // The earth's centre and radius; the way to the sun and the exposure; the air's thickness and the eye's height.

// O'Neil's fit of the air that a ray crosses, in thicknesses, by the cosine of its angle from the zenith.
float opl_airMass(float cosine) {
    float x = 1.0 - cosine;
    return 0.25 * exp((((5.25 * x - 6.8) * x + 3.83) * x + 0.459) * x - 0.00287);
}

// How far towards white each channel of a point is taken, in linear colour.
vec3 opl_skyHazeAt(vec3 point) {
    const vec3 scattering = 0.0025 * vec3(5.602, 9.473, 19.644) + 0.0015;
    vec3 center = opl_atmosphere[0].xyz, way = normalize(point), zenith = normalize(point - center);
    float thickness = opl_atmosphere[2].x, outer = opl_atmosphere[0].w + thickness, along = dot(center, way);
    float entry = opl_atmosphere[2].y < thickness ? 0.0 : along - sqrt(max(along * along - dot(center, center) + outer * outer, 0.0));
    float stretch = 0.5 * max(length(point) - entry, 0.0);
    float airMasses = opl_airMass(max(-dot(way, zenith), 0.0)) * opl_airMass(dot(opl_atmosphere[1].xyz, zenith));
    vec3 light = vec3(0.0);
    for (float place = 0.5; place < 2.0; ++place) {
        float density = exp(4.0 * (opl_atmosphere[0].w - distance(way * (entry + place * stretch), center)) / thickness);
        light += density * exp(-12.566 * scattering * (density * airMasses));
    }
    return 1.0 - exp(-opl_atmosphere[1].w * pow(light * scattering * (15.0 * stretch / thickness) + 1e-9, vec3(2.2)));
}

// `cover` is the share of the colour that hides what is behind it. The rest adds light, which haze only dims.
vec3 opl_throughSkyHaze(vec3 shade, vec3 amount, float cover) {
    return pow(pow(max(shade, 1e-6), vec3(2.2)) * (1.0 - amount) + amount * cover, vec3(1.0 / 2.2));
}
#endif
