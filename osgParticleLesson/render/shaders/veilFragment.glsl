// Dims each pixel by the rain or snow between the eye and what it shows.

uniform vec3 opl_veilColor;
uniform bool opl_dimsSky; // False if an earlier camera has dimmed what lies behind this one's scene.

void main() {
    float stored = opl_storedDepthAt(gl_FragCoord.xy);
    if (opl_isEmpty(stored) && !opl_dimsSky) discard;
    float depth = opl_isEmpty(stored) ? 1e9 : opl_sceneDistance(stored, gl_FragCoord.xy);
    vec4 onLine = opl_storedToView * vec4(gl_FragCoord.xy, mix(opl_depthRange.x, opl_depthRange.y, 0.5), 1.0);
    vec3 point = opl_projection[2][3] == 0.0 ? vec3(onLine.xy / onLine.w, -depth) : onLine.xyz * (depth / -onLine.z);
    float alpha = 1.0 - opl_throughWeather(point);
    fragment = vec4(opl_veilColor, 1.0) * alpha;
#ifdef OPL_FRAGMENT_HOOK
    opl_surface = opl_Surface(onLine.xyz / onLine.w, towardsEye(point), vec3(0.0), opl_veilColor, vec3(0.0), alpha, vec2(0.5), 0.0);
    hookFragment(fragment);
#endif
}
