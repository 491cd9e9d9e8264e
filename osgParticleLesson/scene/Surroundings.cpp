#include <osgParticleLesson/Surroundings.h>

#include "collision/Scenery.h"
#include "kernel/Glsl.h"
#include "render/HostNames.h"
#include "render/HostState.h"
#include "scene/Attachments.h"
#include "scene/PathState.h"

#include <osg/ValueObject>

#include <algorithm>
#include <cmath>

namespace osgParticleLesson {
namespace {

template <typename Type> void setUniform(osg::StateSet& stateSet, const char* name, const Type& value) {
    osg::Uniform* const uniform = stateSet.getUniform(name);
    if (!uniform) return stateSet.addUniform(new osg::Uniform(name, value));

    // A draw thread may be reading the old value.
    stateSet.setDataVariance(osg::Object::DYNAMIC);
    uniform->set(value);
}

void setDefine(osg::StateSet& stateSet, const char* name, const std::string& value) {
    const osg::StateSet::DefinePair* const before = stateSet.getDefinePair(name);
    if (before && before->first != value) stateSet.setDataVariance(osg::Object::DYNAMIC);
    if (value.empty()) stateSet.removeDefine(name);
    else if (!before || before->first != value) stateSet.setDefine(name, value);
}

/// GLSL has the character that stands for a line break only in comments, where a space does as well.
void setCode(osg::StateSet& stateSet, const char* name, std::string code) {
    std::replace(code.begin(), code.end(), host::hookLineBreak, ' ');
    std::replace(code.begin(), code.end(), '\r', ' ');
    std::replace(code.begin(), code.end(), '\n', host::hookLineBreak);
    setDefine(stateSet, name, code);
}

} // namespace

void setWind(osg::Node& node, const osg::Vec3d& wind) {
    if (isUsableWind(wind)) node.setUserValue(windKey, wind);
}

void setQuality(osg::Node& node, double quality) {
    if (!std::isnan(quality)) node.setUserValue(qualityKey, std::clamp(quality, 0.0, 1.0));
}

void setBudget(osg::Node& node, const Budget& budget) {
    const auto usable = [](double limit) { return limit > 0.0 && std::isfinite(limit) ? limit : 0.0; };
    node.setUserValue(budgetKey, osg::Vec2d(usable(budget.particles), usable(budget.pixels)));
}

void setScenery(osg::Node& node, osg::Node* scenery) {
    node.setUserValue(sceneryKey, scenery ? scenery->getName() : std::string());
    Attachments<Scenery>::all().set(node, scenery ? std::make_shared<Scenery>(*scenery, false) : nullptr);
}

bool setResolutionDivisor(osg::StateSet& stateSet, unsigned int divisor) {
    const bool isUsable = divisor == 1 || divisor == 2 || divisor == 4;
    if (isUsable) setUniform(stateSet, host::resolutionUniform, static_cast<int>(divisor));
    return isUsable;
}

bool setThermalSensor(osg::StateSet& stateSet, const std::optional<ThermalSensor>& sensor) {
    const ThermalSensor own = sensor.value_or(ThermalSensor());
    if (!(own.coldest > 0.0 && own.hottest > own.coldest && own.hottest < 1e6 && own.air > 0.0 && own.air < 1e6))
        return false;
    setUniform(stateSet, host::thermalUniform,
               osg::Vec4f(osg::Vec4d(own.coldest, own.hottest, own.air,
                                     !sensor          ? 0.0
                                     : own.isBlackHot ? -1.0
                                                      : 1.0)));
    return true;
}

void setGlobe(osg::Node& node, const osg::EllipsoidModel* ellipsoid) {
    node.setUserValue(globeKey, ellipsoid ? osg::Vec2d(ellipsoid->getRadiusEquator(), ellipsoid->getRadiusPolar())
                                          : osg::Vec2d());
}

bool setConventions(osg::StateSet& stateSet, const Conventions& conventions) {
    constexpr unsigned int highestFirstUnit = 32;
    const auto isUsable = [](double number) { return number >= 0.0 && number < 1e30; };
    if (!isUsable(conventions.logarithmicScale.value_or(0.0)) || !isUsable(conventions.logarithmicFarthest) ||
        conventions.firstTextureUnit > highestFirstUnit)
        return false;
    const auto answer = [](std::optional<bool> stated) {
        return stated ? static_cast<float>(*stated) : host::unstated;
    };
    setUniform(stateSet, host::conventionsUniform,
               osg::Vec4f(answer(conventions.reversedDepth), answer(conventions.zeroToOneDepth),
                          answer(conventions.linearColor), answer(conventions.panorama)));
    setUniform(stateSet, host::depthCurveUniform,
               osg::Vec3f(osg::Vec3d(conventions.logarithmicScale.value_or(host::unstated),
                                     conventions.logarithmicFarthest, conventions.logarithmicPerFragment)));
    setUniform(stateSet, host::firstUnitUniform, static_cast<int>(conventions.firstTextureUnit));
    setUniform(stateSet, host::statesProjectionUniform, !conventions.projectionUniform.empty());
    setDefine(stateSet, host::projectionDefine, conventions.projectionUniform);
    return true;
}

void setLight(osg::StateSet& stateSet, const osg::Vec3f& light) { setUniform(stateSet, host::lightUniform, light); }

bool setSunlight(osg::StateSet& stateSet, const std::optional<Sunlight>& sunlight) {
    Sunlight own = sunlight.value_or(Sunlight());
    if (!(own.direction.normalize() > 0.0F &&
          std::isfinite((own.direction + own.color + own.sky + own.ground).length2())))
        return false;
    osg::Matrixf rows;
    int row = 0;
    for (const osg::Vec3f& each : {own.direction, own.color, own.sky, own.ground})
        std::copy_n(each.ptr(), 3, &rows(row++, 0));
    rows(0, 3) = sunlight ? 1.0F : 0.0F;
    setUniform(stateSet, host::sunUniform, rows);
    return true;
}

void setCopiesSceneColor(osg::StateSet& stateSet, bool copies) {
    setUniform(stateSet, host::copiesColorUniform, copies);
}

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
    if (!depth || unit < host::lowestDepthUnit) return false;
    stateSet.setTextureAttribute(unit, depth);
    setUniform(stateSet, host::depthUnitUniform, static_cast<int>(unit));
    return true;
}

void setShaderHook(osg::StateSet& stateSet, const ShaderHook& hook) {
    setCode(stateSet, host::hookDefines[0], hook.vertex);
    setCode(stateSet, host::hookDefines[1], hook.fragment);
    setCode(stateSet, host::hookDefines[2], hook.depth);
}

ShaderHook logarithmicDepth(double farthest) {
    const std::string span = glslFloat(std::log2(1.0 + (farthest > 0.0 ? std::min(farthest, 1e30) : 1.0)));
    return {"void hookVertex(vec4 inView, inout vec4 clip) { clip.z = (2.0 * log2(max(1.0 + clip.w, 1e-6)) / " + span +
                " - 1.0) * clip.w; }",
            "void hookFragment(inout vec4 shade) { gl_FragDepth = log2(1.0 + 1.0 / gl_FragCoord.w) / " + span + "; }",
            "float hookDistance(float depth) { return exp2(depth * " + span + ") - 1.0; }"};
}

} // namespace osgParticleLesson
