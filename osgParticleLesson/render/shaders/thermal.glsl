// Paints the last particle shown as a thermal sensor sees it.
#ifdef OPL_THERMAL
uniform vec4 opl_thermalInUse; // As host::thermalUniform.

// Planck's law at a wavelength of 10 micrometres, but for a constant factor.
float opl_radianceAt(float kelvin) { return 1.0 / (exp(1438.8 / max(kelvin, 20.0)) - 1.0); }

// Its brightness, how far its picture's brightness stands for its density, and its alpha.
vec4 opl_senseHeat(float alpha) {
    // What has no temperature is flame as far as it glows, and otherwise fine smoke, unless it is solid.
    float glow = drawn[GLOW];
    float kelvin = drawn[TEMPERATURE] > 0.0 ? drawn[TEMPERATURE] : opl_thermalInUse.z + 1200.0 * glow;
#if defined(OPAQUE) || defined(MESHES)
    float usual = 1.0;
#else
    float usual = mix(0.15, 1.0, min(4.0 * glow, 1.0));
#endif
    float coldest = opl_radianceAt(opl_thermalInUse.x);
    float brightness = max((opl_radianceAt(kelvin) - coldest) / (opl_radianceAt(opl_thermalInUse.y) - coldest), 0.0);
    alpha *= drawn[ABSORPTION] < 0.0 ? usual : drawn[ABSORPTION];

    // A sensor saturates, so even a thin flame shows as its hottest.
    alpha *= clamp(brightness, 1.0, 4.0);
    brightness = min(brightness, 1.0);
    return vec4(opl_thermalInUse.w > 0.0 ? brightness : 1.0 - brightness, glow, 0.0, alpha);
}
#endif
