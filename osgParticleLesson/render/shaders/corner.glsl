// What is left to do for a vertex, once its primitive has been laid out.
struct opl_Corner {
    vec4 color;
    vec3 right, up;
    vec3 point;
    vec2 coordinate; // On the sprite.
    float width;     // A ribbon's at this end of the link, or a point's; and otherwise 1.
    bool shows;
};

const opl_Corner opl_noCorner = opl_Corner(vec4(0.0), vec3(0.0), vec3(0.0), vec3(0.0), vec2(0.5), 1.0, false);

void opl_turn(inout opl_Corner corner) {
    if (drawn[TURN] == 0.0) return;
    float angle = 6.28318531 * fract(drawn[TURN]);
    vec3 turned = corner.right * cos(angle) + corner.up * sin(angle);
    corner.up = corner.up * cos(angle) - corner.right * sin(angle);
    corner.right = turned;
}
