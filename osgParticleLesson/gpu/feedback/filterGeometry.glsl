layout(points) in;
layout(points, max_vertices = 1) out;

flat in uvec4 found0[];
flat in uvec4 found1[];
flat in uvec4 found2[];
flat in int matches[];

flat out uvec4 texel0;
flat out uvec4 texel1;
flat out uvec4 texel2;

void main() {
    if (matches[0] == 0) return;
    texel0 = found0[0];
    texel1 = found1[0];
    texel2 = found2[0];
    EmitVertex();
}
