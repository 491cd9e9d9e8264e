// What both stages, and a host's hooks, can read. docs/hosts.md describes it. Every name here starts with opl_, so that
// none is a hook's own.

uniform mat4 opl_projection;
uniform vec4 opl_viewport;

struct opl_Surface {
    vec3 position; // The position, the normal and the velocity are in view space.
    vec3 normal;
    vec3 velocity;
    vec3 albedo;   // The colour before light and fog.
    vec3 emission; // The part of it that adds light, and covers nothing.
    float opacity;
    vec2 coordinate; // On the sprite.
    float temperature; // Kelvin; 0 if it has none.
};

opl_Surface opl_surface;
