#include "editor/stage/Backdrop.h"

#include "support/PlainShader.h"

#include <osg/Depth>
#include <osg/Program>
#include <osg/Texture2D>

namespace editor {
namespace {

constexpr const char* gridVertex = R"(
uniform float spacing;
out vec2 cell;
out vec3 sight;
void main() {
    cell = vertex.xy / spacing;
    sight = vertex.xyz - inverse(toView)[3].xyz;
    gl_Position = projection * (toView * vertex);
})";

constexpr const char* gridFragment = R"(
in vec2 cell;
in vec3 sight;
out vec4 fragment;
void main() {
    vec2 lines = max(1.0 - abs(cell - round(cell)) / fwidth(cell), 0.0) * mix(vec2(0.4), vec2(0.8), step(abs(cell), vec2(0.5)));
    float fade = max(1.0 - length(cell) / 10.0, 0.0) * smoothstep(0.02, 0.15, abs(normalize(sight).z));
    fragment = vec4(0.5, 0.55, 0.6, max(lines.x, lines.y) * fade);
})";

constexpr const char* modelVertex = R"(#version 330
in vec4 osg_Vertex;
in vec3 osg_Normal;
in vec4 osg_Color;
in vec4 osg_MultiTexCoord0;
uniform mat4 osg_ModelViewProjectionMatrix;
uniform mat4 osg_ModelViewMatrix;
uniform mat4 osg_ViewMatrix;
uniform vec3 towardsSun, sunOnGround;
uniform vec4 plainColor;
out vec4 color;
out vec2 place;
void main() {
    vec3 normal = normalize(mat3(osg_ModelViewMatrix) * osg_Normal + 1e-9);
    float light = 0.55 + 0.45 * dot(normal, mat3(osg_ViewMatrix) * towardsSun);
    vec4 own = osg_Color == vec4(0.0, 0.0, 0.0, 1.0) ? vec4(1.0) : osg_Color;
    color = plainColor.a > 0.0 ? plainColor : vec4(own.rgb * sunOnGround * light, own.a);
    place = osg_MultiTexCoord0.xy;
    gl_Position = osg_ModelViewProjectionMatrix * osg_Vertex;
})";

constexpr const char* modelFragment = R"(#version 330
uniform sampler2D picture;
in vec4 color;
in vec2 place;
out vec4 fragment;
void main() { fragment = color * texture(picture, place); })";

} // namespace

osg::ref_ptr<osg::Geometry> makeGrid(float spacing) {
    const float half = 10.0F * spacing;
    osg::ref_ptr grid = osg::createTexturedQuadGeometry({-half, -half, 0}, {2 * half, 0, 0}, {0, 2 * half, 0});
    particleTools::setPlainShader(*grid, gridVertex, gridFragment);
    osg::StateSet& state = *grid->getStateSet();
    state.addUniform(new osg::Uniform("spacing", spacing));
    state.setMode(GL_BLEND, osg::StateAttribute::ON);
    state.setAttribute(new osg::Depth(osg::Depth::LESS, 0.0, 1.0, false));
    state.setRenderBinDetails(-1, "RenderBin");
    return grid;
}

void standInForFixedFunction(osg::StateSet& stateSet) {
    const osg::ref_ptr program = new osg::Program;
    program->addShader(new osg::Shader(osg::Shader::VERTEX, modelVertex));
    program->addShader(new osg::Shader(osg::Shader::FRAGMENT, modelFragment));
    const osg::ref_ptr white = new osg::Image;
    white->allocateImage(1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE);
    white->setColor({1.0F, 1.0F, 1.0F, 1.0F}, 0, 0);
    stateSet.setAttribute(program);
    stateSet.setTextureAttribute(0, new osg::Texture2D(white));
    stateSet.addUniform(new osg::Uniform("plainColor", osg::Vec4f()));
}

} // namespace editor
