#include "support/Outdoors.h"

#include <osgParticleLesson/Lights.h>
#include <osgParticleLesson/Surroundings.h>

#include <osg/Depth>
#include <osg/LightModel>
#include <osg/Program>

namespace particleTools {
namespace {

/// The ground's picture repeats after this many metres, so it can be moved by as many.
constexpr double groundPeriod = 64.0;

/// Both shaders take the sky's colour from this. All directions are in the world.
constexpr const char* skyFunction = R"(#version 120
uniform vec3 towardsSun;
varying vec3 place;
varying vec3 sight;
vec3 skyColor(vec3 way) {
    float day = smoothstep(-0.14, 0.25, towardsSun.z);
    float low = exp(-5.0 * max(way.z, 0.0));
    float sunward = max(dot(way, towardsSun), 0.0);
    vec3 sky = mix(vec3(0.012, 0.016, 0.035) + 0.018 * low, mix(vec3(0.2, 0.4, 0.75), vec3(0.68, 0.77, 0.86), low), day);
    float dusk = smoothstep(-0.16, 0.0, towardsSun.z) * smoothstep(0.35, 0.02, towardsSun.z);
    sky += dusk * low * (0.25 + 0.75 * pow(sunward, 4.0)) * vec3(0.75, 0.24, -0.08);
    return sky + smoothstep(-0.03, 0.02, towardsSun.z) * (0.3 * pow(sunward, 90.0) + smoothstep(0.9998, 0.9999, sunward)) * vec3(1.0, 0.8, 0.5);
}
)";

constexpr const char* outdoorsVertex = R"(#version 120
varying vec3 place;
varying vec3 sight;
varying vec3 inView;
void main() {
#ifdef SKY
    vec4 corner = gl_ProjectionMatrixInverse * vec4(gl_Vertex.xy, 0.0, 1.0);
    sight = (gl_ModelViewMatrixInverse * vec4(corner.xyz / corner.w, 0.0)).xyz;
    gl_Position = vec4(gl_Vertex.xy, 0.0, 1.0);
#else
    place = gl_Vertex.xyz;
    sight = place - gl_ModelViewMatrixInverse[3].xyz;
    inView = (gl_ModelViewMatrix * gl_Vertex).xyz;
    gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
#endif
})";

constexpr const char* skyFragment = "void main() { gl_FragColor = vec4(skyColor(normalize(sight)), 1.0); }";

constexpr const char* groundFragment = R"(
varying vec3 inView;
float chance(vec2 cell) { return fract(sin(dot(cell, vec2(12.9898, 78.233))) * 43758.5453); }
float patches(float perMetre) {
    vec2 cell = floor(place.xy * perMetre), share = smoothstep(0.0, 1.0, fract(place.xy * perMetre));
    vec2 low = mod(cell, 64.0 * perMetre), high = mod(cell + 1.0, 64.0 * perMetre);
    float value = mix(mix(chance(low), chance(vec2(high.x, low.y)), share.x), mix(chance(vec2(low.x, high.y)), chance(high), share.x), share.y);
    return (value - 0.5) * clamp(1.0 - perMetre * length(fwidth(place.xy)), 0.0, 1.0);
}
void main() {
    vec3 albedo = mix(vec3(0.33, 0.33, 0.21), vec3(0.46, 0.4, 0.31), smoothstep(-0.5, 0.5, patches(0.125) + 0.6 * patches(0.75)));
    albedo *= 1.0 + 0.25 * patches(4.0) + 0.3 * patches(19.0);
    vec3 normal = normalize(gl_NormalMatrix[2]);
    vec3 light = gl_LightSource[0].ambient.rgb + gl_LightSource[0].diffuse.rgb * (0.15 + max(dot(normal, normalize(gl_LightSource[0].position.xyz)), 0.0));
    for (int lamp = 1; lamp < 4; ++lamp) {
        vec3 way = gl_LightSource[lamp].position.xyz - inView;
        light += gl_LightSource[lamp].diffuse.rgb * (0.2 + 0.8 * max(dot(normal, normalize(way)), 0.0)) / (gl_LightSource[lamp].constantAttenuation + dot(way, way));
    }
    vec3 air = skyColor(normalize(vec3(sight.xy, 0.0)) * 0.999);
    gl_FragColor = vec4(mix(air, albedo * light / (1.0 + 0.15 * light), exp(-length(sight) / 900.0)), 1.0);
})";

void setShaders(osg::Node& node, const std::string& define, const char* fragment) {
    const osg::ref_ptr program = new osg::Program;
    std::string vertex = outdoorsVertex;
    program->addShader(new osg::Shader(osg::Shader::VERTEX, vertex.insert(vertex.find('\n') + 1, define)));
    program->addShader(new osg::Shader(osg::Shader::FRAGMENT, std::string(skyFunction) + fragment));
    node.getOrCreateStateSet()->setAttribute(program);
}

/// Keeps a backdrop out of bounds, by which viewers frame a scene.
struct NoBound : osg::Drawable::ComputeBoundingBoxCallback {
    osg::BoundingBox computeBound(const osg::Drawable& /*drawable*/) const override { return {}; }
};

osg::ref_ptr<osg::Geometry> makeSky() {
    osg::ref_ptr sky = osg::createTexturedQuadGeometry({-1, -1, 0}, {2, 0, 0}, {0, 2, 0});
    setShaders(*sky, "#define SKY\n", skyFragment);
    sky->setCullingActive(false);
    sky->setComputeBoundingBoxCallback(new NoBound);
    sky->getStateSet()->setAttributeAndModes(new osg::Depth(osg::Depth::ALWAYS, 0.0, 1.0, false));
    sky->getStateSet()->setRenderBinDetails(-1, "RenderBin");
    return sky;
}

} // namespace

Outdoors::Outdoors() {
    addChild(_daylight);
    addChild(_ground);
    getOrCreateStateSet()->addUniform(new osg::Uniform("towardsSun", osg::Vec3f(0.0F, 0.0F, 1.0F)));
    osgParticleLesson::addLightSources(*this, 1, 3);
    osgParticleLesson::setCopiesSceneDepth(*getStateSet(), true);
    osgParticleLesson::setCopiesSceneColor(*getStateSet(), true);
}

void Outdoors::removeSun() {
    _daylight->removeChildren(0, _daylight->getNumChildren());
    getStateSet()->removeAttribute(osg::StateAttribute::LIGHTMODEL);
}

void Outdoors::setSun(double azimuth, double elevation) {
    const double turn = osg::DegreesToRadians(azimuth);
    const double rise = osg::DegreesToRadians(elevation);
    const osg::Vec3f towards =
        osg::Vec3d(std::sin(turn) * std::cos(rise), std::cos(turn) * std::cos(rise), std::sin(rise));
    getStateSet()->getUniform("towardsSun")->set(towards);

    // Air takes blue out of a low sun first.
    const float air = 1.0F / (std::max(towards.z(), 0.0F) + 0.09F);
    const float day = std::clamp((towards.z() + 0.14F) / 0.4F, 0.0F, 1.0F);
    const bool isUp = elevation > -1.0;
    const osg::ref_ptr source = new osg::LightSource;
    source->getLight()->setPosition({isUp ? towards : osg::Vec3f(-0.5F, -0.3F, 0.8F), 0.0F});
    source->getLight()->setDiffuse(isUp ? osg::Vec4f(1.05F * std::exp(-0.025F * air), 1.05F * std::exp(-0.085F * air),
                                                     1.08F * std::exp(-0.18F * air), 1.0F)
                                        : osg::Vec4f(0.05F, 0.06F, 0.09F, 1.0F));
    source->getLight()->setAmbient(osg::Vec4f(0.025F, 0.03F, 0.045F, 1.0F) +
                                   osg::Vec4f(0.17F, 0.2F, 0.26F, 0.0F) * day);
    source->setCullingActive(false);
    removeSun();
    _daylight->addChild(source);
    _daylight->addChild(makeSky());
    const osg::ref_ptr model = new osg::LightModel;
    model->setAmbientIntensity({0.0F, 0.0F, 0.0F, 1.0F});
    getStateSet()->setAttribute(model);
}

void Outdoors::setHasGround(bool has) {
    constexpr float half = 4000.0F;
    _ground->removeChildren(0, _ground->getNumChildren());
    osgParticleLesson::setScenery(*this, has ? _ground.get() : nullptr);
    if (!has) return;
    const osg::ref_ptr sheet = osg::createTexturedQuadGeometry({-half, -half, 0}, {2 * half, 0, 0}, {0, 2 * half, 0});
    setShaders(*sheet, {}, groundFragment);
    _ground->addChild(sheet);
}

void Outdoors::follow(const osg::Vec3d& place) const {
    _ground->setMatrix(osg::Matrixd::translate(place.x() - std::remainder(place.x(), groundPeriod),
                                               place.y() - std::remainder(place.y(), groundPeriod), 0.0));
}

} // namespace particleTools
