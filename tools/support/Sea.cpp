#include "support/Sea.h"

#include "support/PlainShader.h"
#include "support/SkyShader.h"

#include <cmath>

namespace particleTools {
namespace {

/// Each train has a whole number of waves in the pattern's period, along X and along Y, and the speed of deep water.
constexpr const char* waveFunction = R"(
uniform float waveHeight, osg_SimulationTime;
uniform vec3 seaCenter;
const vec3 trains[14] = vec3[](vec3(3, 1, 0.24), vec3(4, -2, 0.15), vec3(2, 5, 0.1), vec3(8, 3, 0.06), vec3(7, -9, 0.035),
                               vec3(15, 7, 0.022), vec3(5, 21, 0.014), vec3(27, -13, 0.011), vec3(37, 23, 0.007), vec3(19, -52, 0.005),
                               vec3(71, 11, 0.004), vec3(57, 83, 0.0026), vec3(127, -61, 0.0018), vec3(41, 173, 0.0013));

// The slope and the height, without the waves that are too short for that spacing of samples.
vec3 waves(vec2 place, float spacing) {
    vec3 sum = vec3(0.0);
    for (int train = 0; train < 14; ++train) {
        vec2 number = trains[train].xy * (6.2831853 / 64.0);
        float phase = dot(number, place + seaCenter.xy) - sqrt(9.81 * length(number)) * osg_SimulationTime + 2.4 * float(train * train);
        float amplitude = trains[train].z * (train < 5 ? waveHeight : min(waveHeight + 0.4, 1.2));
        sum += vec3(number * cos(phase), sin(phase)) * amplitude * smoothstep(2.0, 0.7, length(number) * spacing);
    }
    return sum;
}
)";

constexpr const char* seaVertex = R"(
out vec3 place, sight;
void main() {
    place = vec3(vertex.xy, waves(vertex.xy, 0.6 + 0.09 * max(length(vertex.xy) - 20.0, 0.0)).z);
    sight = place - inverse(toView)[3].xyz;
    gl_Position = projection * (toView * vec4(place, 1.0));
})";

constexpr const char* seaFragment = R"(
in vec3 place;
void main() {
    vec3 normal = normalize(vec3(-waves(place.xy, length(fwidth(place.xy))).xy, 1.0)), way = normalize(sight);
    fragment = vec4(throughHaze(seaColor(normal, way), sight), 1.0);
})";

} // namespace

osg::ref_ptr<osg::Geometry> makeSea(float halfWidth) {
    constexpr int side = 160;
    constexpr float fineHalfWidth = 40.0F;
    const auto coordinate = [&](int index) {
        const float share = 2.0F * static_cast<float>(index) / side - 1.0F;
        return share * (fineHalfWidth + (halfWidth - fineHalfWidth) * std::pow(share, 12.0F));
    };
    const osg::ref_ptr vertices = new osg::Vec3Array;
    const osg::ref_ptr triangles = new osg::DrawElementsUShort(GL_TRIANGLES);
    for (int row = 0; row <= side; ++row)
        for (int column = 0; column <= side; ++column) {
            vertices->push_back({coordinate(column), coordinate(row), 0.0F});
            for (const int corner : {0, 1, side + 2, 0, side + 2, side + 1})
                if (row < side && column < side)
                    triangles->push_back(static_cast<GLushort>(row * (side + 1) + column + corner));
        }
    osg::ref_ptr sea = new osg::Geometry;
    sea->setVertexArray(vertices);
    sea->addPrimitiveSet(triangles);

    // The near plane must leave room for the crests.
    constexpr float highestCrest = 10.0F;
    sea->setInitialBound({{0.0F, 0.0F, -highestCrest}, {0.0F, 0.0F, highestCrest}});
    setPlainShader(*sea, std::string(waveFunction) + seaVertex,
                   std::string(skyFunction) + surfaceFunctions + waveFunction + seaFragment);
    return sea;
}

} // namespace particleTools
