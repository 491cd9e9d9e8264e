#include "support/Outdoors.h"

#include "support/PlainShader.h"
#include "support/Sea.h"
#include "support/SkyShader.h"

#include <osgParticleLesson/Lights.h>
#include <osgParticleLesson/Surroundings.h>

#include <osg/Depth>
#include <osg/LightModel>
#include <osg/LightSource>
#include <osgUtil/CullVisitor>

#include <algorithm>
#include <utility>

namespace particleTools {
namespace {

constexpr const char* skyVertex = R"(
out vec3 sight;
flat out vec3 eye;
void main() {
    eye = inverse(toView)[3].xyz;
    vec4 corner = inverse(projection) * vec4(vertex.xy, 0.0, 1.0);
    sight = (inverse(toView) * vec4(corner.xyz / corner.w, 0.0)).xyz;
    gl_Position = vec4(vertex.xy, 0.0, 1.0);
})";

constexpr const char* groundVertex = R"(
out vec3 place, sight;
void main() {
    place = vertex.xyz;
    sight = place - inverse(toView)[3].xyz;
    gl_Position = projection * (toView * vertex);
})";

constexpr const char* skyFragment = R"(
flat in vec3 eye;
uniform int surface; // An Outdoors::Surface.
uniform vec3 surfaceOrigin;
void main() {
    vec3 way = normalize(sight), toSurface = way * ((surfaceOrigin.z - eye.z) / min(way.z, -1e-6));
    vec2 world = eye.xy + toSurface.xy;
    vec3 below = surface == 1 ? groundColor(world - surfaceOrigin.xy, world, sunOnGround) : seaColor(vec3(0.0, 0.0, 1.0), way);
    fragment = vec4(surface != 0 && way.z < 0.0 && eye.z > surfaceOrigin.z ? throughHaze(below, toSurface) : skyColor(way), 1.0);
})";

constexpr const char* groundFragment = R"(
in vec3 place;
uniform vec3 surfaceOrigin;
uniform vec4 lampPlaces[3]; // With the square of the radius.
uniform vec3 lampColors[3];
void main() {
    vec3 light = sunOnGround;
    for (int lamp = 0; lamp < 3; ++lamp) {
        vec3 way = lampPlaces[lamp].xyz - place;
        light += lampColors[lamp] * (0.2 + 0.8 * max(normalize(way).z, 0.0)) / (lampPlaces[lamp].w + dot(way, way) + 1e-4);
    }
    fragment = vec4(throughHaze(groundColor(place.xy, place.xy + surfaceOrigin.xy, light), sight), 1.0);
})";

/// Gives the ground's shader the lights of the effects that are brightest at the eye.
struct GroundLamps : osg::NodeCallback {
    void operator()(osg::Node* node, osg::NodeVisitor* visitor) override {
        constexpr unsigned int count = 3;
        osgUtil::CullVisitor& cull = *visitor->asCullVisitor();
        const osg::NodePath& path = visitor->getNodePath();
        const osg::Node& root =
            **std::find_if(path.begin(), path.end(), [](const osg::Node* each) { return !each->asCamera(); });
        const osg::Vec3d origin = node->asTransform()->asMatrixTransform()->getMatrix().getTrans();
        const osg::ref_ptr lamps = new osg::StateSet;
        osg::Uniform& places = *lamps->getOrCreateUniform("lampPlaces", osg::Uniform::FLOAT_VEC4, count);
        osg::Uniform& colors = *lamps->getOrCreateUniform("lampColors", osg::Uniform::FLOAT_VEC3, count);
        std::vector<osgParticleLesson::EffectLight> lights =
            osgParticleLesson::findLights(root, origin + cull.getEyeLocal(), count);
        lights.resize(count);
        for (unsigned int index = 0; index < count; ++index) {
            places.setElement(index, osg::Vec4f(lights[index].position - origin, osg::square(lights[index].radius)));
            colors.setElement(index, lights[index].color);
        }
        cull.pushStateSet(lamps);
        traverse(node, visitor);
        cull.popStateSet();
    }
};

/// Leaves a backdrop out of the bounding volume, by which viewers frame a scene.
struct NoBound : osg::Drawable::ComputeBoundingBoxCallback {
    osg::BoundingBox computeBound(const osg::Drawable& /*drawable*/) const override { return {}; }
};

osg::ref_ptr<osg::Geometry> makeSky() {
    osg::ref_ptr sky = osg::createTexturedQuadGeometry({-1, -1, 0}, {2, 0, 0}, {0, 2, 0});
    setPlainShader(*sky, skyVertex, std::string(skyFunction) + surfaceFunctions + skyFragment);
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
    _ground->setCullCallback(new GroundLamps);
    getOrCreateStateSet()->addUniform(new osg::Uniform("towardsSun", osg::Vec3f()));
    getStateSet()->addUniform(new osg::Uniform("sunOnGround", osg::Vec3f()));
    _ground->getOrCreateStateSet()->addUniform(new osg::Uniform("seaCenter", osg::Vec3f()));
    _ground->getStateSet()->addUniform(new osg::Uniform("waveHeight", 0.0F));
    _ground->getStateSet()->setDataVariance(osg::Object::DYNAMIC);
    _daylight->setStateSet(_ground->getStateSet());
    _ground->getStateSet()->addUniform(new osg::Uniform("surface", 0));
    _ground->getStateSet()->addUniform(new osg::Uniform("surfaceOrigin", osg::Vec3f()));
    removeSun();
    osgParticleLesson::addLightSources(*this, 1, 3);
}

void Outdoors::removeSun() {
    _daylight->removeChildren(0, _daylight->getNumChildren());
    getStateSet()->removeAttribute(osg::StateAttribute::LIGHTMODEL);
    getStateSet()->getUniform("towardsSun")->set(osg::Z_AXIS);
    getStateSet()->getUniform("sunOnGround")->set(osg::Vec3f(0.8F, 0.8F, 0.8F));
}

void Outdoors::setSun(double azimuth, double elevation) {
    const double turn = osg::DegreesToRadians(azimuth);
    const double rise = osg::DegreesToRadians(elevation);
    const osg::Vec3f towards =
        osg::Vec3d(std::sin(turn) * std::cos(rise), std::cos(turn) * std::cos(rise), std::sin(rise));

    // Air takes blue out of a low sun first.
    const float air = 1.0F / (std::max(towards.z(), 0.0F) + 0.09F);
    const float day = std::clamp((towards.z() + 0.14F) / 0.4F, 0.0F, 1.0F);
    const bool isUp = elevation > -1.0;
    const osg::ref_ptr source = new osg::LightSource;
    source->getLight()->setPosition({isUp ? towards : osg::Vec3f(-0.5F, -0.3F, 0.8F), 0.0F});
    source->getLight()->setDiffuse(isUp ? osg::Vec4f(1.05F * std::exp(-0.025F * air), 1.05F * std::exp(-0.085F * air),
                                                     1.08F * std::exp(-0.18F * air), 1.0F)
                                        : osg::Vec4f(0.1F, 0.12F, 0.17F, 1.0F));
    source->getLight()->setAmbient(osg::Vec4f(0.025F, 0.03F, 0.045F, 1.0F) +
                                   osg::Vec4f(0.17F, 0.2F, 0.26F, 0.0F) * day);
    source->setCullingActive(false);
    removeSun();
    const osg::Light& sun = *source->getLight();
    const osg::Vec4f onGround = sun.getAmbient() + sun.getDiffuse() * (0.15F + std::max(sun.getPosition().z(), 0.0F));
    getStateSet()->getUniform("towardsSun")->set(towards);
    getStateSet()->getUniform("sunOnGround")->set(osg::Vec3f(onGround.r(), onGround.g(), onGround.b()));
    _daylight->addChild(source);
    _daylight->addChild(makeSky());
    const osg::ref_ptr model = new osg::LightModel;
    model->setAmbientIntensity({0.0F, 0.0F, 0.0F, 1.0F});
    getStateSet()->setAttribute(model);
}

void Outdoors::setSurface(Surface surface, double waveHeight) {
    _ground->getStateSet()->getUniform("waveHeight")->set(static_cast<float>(waveHeight));
    if (std::exchange(_surface, surface) == surface) return;
    _ground->getStateSet()->getUniform("surface")->set(static_cast<int>(surface));
    constexpr float half = 4000.0F;
    _ground->removeChildren(0, _ground->getNumChildren());
    osgParticleLesson::setScenery(*this, surface == Surface::Nothing ? nullptr : _ground.get());
    if (surface == Surface::Sea) _ground->addChild(makeSea(half));
    if (surface != Surface::Ground) return;
    const osg::ref_ptr sheet = osg::createTexturedQuadGeometry({-half, -half, 0}, {2 * half, 0, 0}, {0, 2 * half, 0});
    setPlainShader(*sheet, groundVertex, std::string(skyFunction) + surfaceFunctions + groundFragment);
    _ground->addChild(sheet);
}

/// The sea's mesh is finest at its centre, so that stays at the place itself.
void Outdoors::follow(const osg::Vec3d& place, double height) {
    const osg::Vec3d inPattern(std::remainder(place.x(), patternPeriod), std::remainder(place.y(), patternPeriod), 0.0);
    const osg::Vec3d center(place.x(), place.y(), height);
    _ground->setMatrix(osg::Matrixd::translate(_surface == Surface::Sea ? center : center - inPattern));
    _ground->getStateSet()->getUniform("surfaceOrigin")->set(osg::Vec3f(_ground->getMatrix().getTrans()));
    _ground->getStateSet()->getUniform("seaCenter")->set(osg::Vec3f(inPattern));
}

} // namespace particleTools
