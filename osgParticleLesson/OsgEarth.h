#pragma once

#include <osgParticleLesson/Lights.h>
#include <osgParticleLesson/SceneSettings.h>

#include <osgEarth/MapNode>
#include <osgEarth/TerrainEngineNode>
#include <osgEarth/VirtualProgram>

#include <osgUtil/CullVisitor>

#include <algorithm>

/// @file
/// An optional adapter for osgEarth 3; see docs/hosts.md. It is all in this header, so the library does not link
/// osgEarth.

namespace osgParticleLesson {

/// @cond
namespace detail {

/// Gives each view's shaders the lights of the effects that are brightest at its eye.
struct OsgEarthLamps : osg::NodeCallback {
    static constexpr unsigned int count = 4;

    void operator()(osg::Node* node, osg::NodeVisitor* visitor) override {
        osgUtil::CullVisitor* const cull = visitor->asCullVisitor();
        if (!cull) {
            traverse(node, visitor);
            return;
        }
        const osg::NodePath& path = visitor->getNodePath();
        const auto root =
            std::find_if(path.begin(), path.end(), [](const osg::Node* each) { return !each->asCamera(); });
        const osg::Matrixd toView =
            osg::computeWorldToLocal(osg::NodePath(root, path.end())) * *cull->getModelViewMatrix();
        std::vector<EffectLight> lights = findLights(**root, osg::Matrixd::inverse(toView).getTrans(), count);
        lights.resize(count);
        const osg::ref_ptr stateSet = new osg::StateSet;
        osg::Uniform& lamps = *stateSet->getOrCreateUniform("effectLamps", osg::Uniform::FLOAT_VEC4, 2 * count);
        for (unsigned int index = 0; index < count; ++index) {
            lamps.setElement(2 * index, osg::Vec4f(lights[index].position * toView, lights[index].radius));
            lamps.setElement(2 * index + 1, osg::Vec4f(lights[index].color, 0.0F));
        }
        cull->pushStateSet(stateSet);
        traverse(node, visitor);
        cull->popStateSet();
    }

    // The sky's lighting has no falloff with distance, so the lamps are added after it, to the colour that it was
    // given.
    static constexpr const char* keepsAlbedo = R"(
vec3 effectAlbedo;
void keepEffectAlbedo(inout vec4 color) { effectAlbedo = color.rgb; })";
    static constexpr const char* addsLamps = R"(
uniform vec4 effectLamps[8];
in vec3 vp_Normal;
in vec3 vp_VertexView;
vec3 effectAlbedo;
void addEffectLamps(inout vec4 color) {
    vec3 light = vec3(0.0);
    for (int first = 0; first < 8; first += 2) {
        vec3 way = effectLamps[first].xyz - vp_VertexView;
        float facing = max(dot(normalize(way), normalize(vp_Normal)), 0.0);
        light += effectLamps[first + 1].rgb * (0.2 + 0.8 * facing) / (dot(way, way) + effectLamps[first].w * effectLamps[first].w + 1e-4);
    }
    color.rgb = 1.0 - (1.0 - color.rgb) * exp(-effectAlbedo * light);
})";
};

} // namespace detail
/// @endcond

/// Has flames light the map's terrain and models, and makes the terrain the scenery of the effects below the map: rain
/// stops at it, and particles with a GroundCollider strike it. Call it once. Returns false if the map does not open.
inline bool adaptToOsgEarth(osgEarth::MapNode& map) {
    if (!map.open()) return false;
    setScenery(map, map.getTerrainEngine()->getNode());
    osgEarth::VirtualProgram& program = *osgEarth::VirtualProgram::getOrCreate(map.getOrCreateStateSet());
    program.setFunction("keepEffectAlbedo", detail::OsgEarthLamps::keepsAlbedo,
                        osgEarth::VirtualProgram::LOCATION_FRAGMENT_LIGHTING, 0.01F);
    program.setFunction("addEffectLamps", detail::OsgEarthLamps::addsLamps,
                        osgEarth::VirtualProgram::LOCATION_FRAGMENT_LIGHTING, 0.95F);
    map.addCullCallback(new detail::OsgEarthLamps);
    return true;
}

} // namespace osgParticleLesson
