#include <osgParticleLesson/Surroundings.h>

#include "kernel/Glsl.h"
#include "render/HostState.h"
#include "render/TextureUnits.h"
#include "scene/PathState.h"

#include <osg/ValueObject>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace osgParticleLesson {
namespace {

template <typename Type> void setUniform(osg::StateSet& stateSet, const char* name, const Type& value) {
    osg::Uniform* const uniform = stateSet.getUniform(name);
    if (!uniform) return stateSet.addUniform(new osg::Uniform(name, value));

    // A draw thread may be reading the old value.
    stateSet.setDataVariance(osg::Object::DYNAMIC);
    uniform->set(value);
}

/// A define is one line.
void setCode(osg::StateSet& stateSet, const char* name, const std::string& code) {
    std::string joined;
    std::istringstream lines(code);
    for (std::string line; std::getline(lines, line);)
        joined += line.substr(0, std::min(line.find("//"), line.find('\r'))) + " ";
    if (code.empty()) stateSet.removeDefine(name);
    else stateSet.setDefine(name, joined);
}

} // namespace

void setWind(osg::Node& node, const osg::Vec3d& wind) {
    if (isUsableWind(wind)) node.setUserValue(windKey, wind);
}

void setQuality(osg::Node& node, double quality) {
    if (!std::isnan(quality)) node.setUserValue(qualityKey, std::clamp(quality, 0.0, 1.0));
}

void setLight(osg::StateSet& stateSet, const osg::Vec3f& light) { setUniform(stateSet, host::lightUniform, light); }

void setFog(osg::StateSet& stateSet, const osg::Fog* fog) {
    const host::Fog described(fog);
    setUniform(stateSet, host::fogUniform, described.terms);
    setUniform(stateSet, host::fogColorUniform, described.color);
}

void setCopiesSceneDepth(osg::StateSet& stateSet, bool copies) {
    if (copies) return setUniform(stateSet, host::depthUnitUniform, host::copiesDepth);
    if (!stateSet.getUniform(host::depthUnitUniform)) return;
    stateSet.setDataVariance(osg::Object::DYNAMIC);
    stateSet.removeUniform(host::depthUnitUniform);
}

bool setSceneDepth(osg::StateSet& stateSet, osg::Texture2D* depth, unsigned int unit) {
    if (!depth || unit < copiedDepthUnit) return false;
    stateSet.setTextureAttribute(unit, depth);
    setUniform(stateSet, host::depthUnitUniform, static_cast<int>(unit));
    return true;
}

void setShaderHook(osg::StateSet& stateSet, const ShaderHook& hook) {
    setCode(stateSet, "OPL_VERTEX_HOOK", hook.vertex);
    setCode(stateSet, "OPL_FRAGMENT_HOOK", hook.fragment);
    setCode(stateSet, "OPL_DEPTH_HOOK", hook.depth);
}

ShaderHook logarithmicDepth(double farthest) {
    const std::string span = glslFloat(std::log2(1.0 + (farthest > 0.0 ? std::min(farthest, 1e30) : 1.0)));
    return {"void hookVertex(vec4 inView, inout vec4 clip) { clip.z = (2.0 * log2(max(1.0 + clip.w, 1e-6)) / " + span +
                " - 1.0) * clip.w; }",
            "void hookFragment(inout vec4 shade) { gl_FragDepth = log2(1.0 + 1.0 / gl_FragCoord.w) / " + span + "; }",
            "float hookDistance(float depth) { return exp2(depth * " + span + ") - 1.0; }"};
}

} // namespace osgParticleLesson
