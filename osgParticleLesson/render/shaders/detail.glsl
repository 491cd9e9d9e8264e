// Thins particles as the view has chosen; see Detail in cpu/Selection.h.

vec4 opl_detail;  // Detail::texel() of the particle that was last shown.
float opl_serial; // The low word of its id, modulo 4096.

float opl_alphaGain = 1.0; // The factor by which thinning has raised its alpha.

float opl_meanAlpha() { return fract(abs(opl_detail.w)); }

// Returns the factors for its alpha and its area. `alpha` is what it has on the screen, or 0 if nothing limits that.
// Scaling the alpha of those that are left gives the whole cloud's opacity, on average, as long as they stay translucent.
// Beyond that they grow, but not for a budget, which may be one of pixels. With `bySize`, alpha is of no use.
vec2 opl_thin(float alpha, bool bySize) {
    float squaredDistance = opl_projection[2][3] == 0.0 ? 1.0 : dot(center, center);
    float ofDistance = clamp(opl_detail.x / max(squaredDistance, 1e-12), opl_detail.y, 1.0);
    float share = max(ofDistance * opl_detail.z, 1e-9);
    if (share >= 1.0) return vec2(1.0);
    float rank = fract((opl_serial * 2531.0 + floor(abs(opl_detail.w))) / 4096.0) + 0.5 / 4096.0;
    float fade = clamp(5.0 - 4.0 * rank / share, 0.0, 1.0);
    float excess = max(1.25 * share - 1.0, 0.0);
    float gain = opl_detail.w < 0.0 ? 1.0 : 1.0 / (1.125 * share - 2.0 * excess * excess / share);
    float denser = bySize ? 1.0 : clamp(1.0 / max(alpha, 1e-9), 1.0, gain);
    opl_alphaGain = denser;
    float larger = min(gain / denser, 1.0 / ofDistance);
    return bySize ? vec2(sign(fade), larger * fade) : vec2(denser * fade, larger);
}

#ifdef PREMULTIPLIED
const bool opl_thinsBySize = false;
#else
const bool opl_thinsBySize = true;
#endif
