// The functions of Surroundings.h that keep their settings in a state set, as uniforms.

#include <osgParticleLesson/Surroundings.h>

#include "host/HostState.h"
#include "kernel/Glsl.h"
#include "settings/StateKeys.h"
#include "settings/StateSetting.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace osgParticleLesson {
namespace {

/// The state set's setting of that name, to be changed. One that a clone shares, or that is not ours, is replaced.
StateSetting& ownSetting(osg::StateSet& stateSet, const char* name) {
    osg::Uniform* const old = stateSet.getUniform(name);
    // A draw thread may be reading the old value.
    if (old) stateSet.setDataVariance(osg::Object::DYNAMIC);
    if (auto* const own = dynamic_cast<StateSetting*>(old); own && own->getNumParents() == 1) return *own;
    const osg::ref_ptr setting = new StateSetting;
    setting->setName(name);
    stateSet.addUniform(setting);
    return *setting;
}

template <typename Type> void setUniform(osg::StateSet& stateSet, const char* name, const Type& value) {
    StateSetting& setting = ownSetting(stateSet, name);
    if (setting.getType() == osg::Uniform::UNDEFINED)
        setting.setType(osg::ref_ptr(new osg::Uniform(name, value))->getType());
    setting.set(value);
}

template <typename Type> std::optional<Type> getUniform(const osg::StateSet& stateSet, const char* name) {
    Type value{};
    const osg::Uniform* const uniform = stateSet.getUniform(name);
    return uniform && uniform->get(value) ? std::optional(value) : std::nullopt;
}

std::string getText(const osg::StateSet& stateSet, const char* name) {
    const std::string* const text = host::findText(stateSet, name);
    return text ? *text : std::string();
}

void setText(osg::StateSet& stateSet, const char* name, const std::string& text) {
    const std::string before = getText(stateSet, name);
    if (before == text) return;
    if (!before.empty()) stateSet.setDataVariance(osg::Object::DYNAMIC);
    stateSet.removeDefine(name);
    if (text.empty()) stateSet.removeUniform(name);
    else ownSetting(stateSet, name).setText(text);
}

} // namespace

void setDetail(osg::StateSet& stateSet, double detail) {
    if (detail > 0.0)
        setUniform(stateSet, host::detailUniform,
                   static_cast<float>(std::clamp<double>(detail, 1e-6, host::allDetail)));
}

std::optional<double> getDetail(const osg::StateSet& stateSet) {
    const std::optional<float> detail = getUniform<float>(stateSet, host::detailUniform);
    if (!detail) return std::nullopt;
    return *detail < host::allDetail ? *detail : std::numeric_limits<double>::infinity();
}

bool setResolutionDivisor(osg::StateSet& stateSet, unsigned int divisor) {
    const bool isUsable = divisor == 1 || divisor == 2 || divisor == 4;
    if (isUsable) setUniform(stateSet, host::resolutionUniform, static_cast<int>(divisor));
    return isUsable;
}

std::optional<unsigned int> getResolutionDivisor(const osg::StateSet& stateSet) {
    return getUniform<int>(stateSet, host::resolutionUniform);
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

std::optional<ThermalSensor> getThermalSensor(const osg::StateSet& stateSet) {
    const osg::Vec4f terms = getUniform<osg::Vec4f>(stateSet, host::thermalUniform).value_or(osg::Vec4f());
    if (terms.w() == 0.0F) return std::nullopt;
    return ThermalSensor{terms.x(), terms.y(), terms.z(), terms.w() < 0.0F};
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
    setText(stateSet, host::projectionText, conventions.projectionUniform);
    return true;
}

std::optional<Conventions> getConventions(const osg::StateSet& stateSet) {
    const std::optional answers = getUniform<osg::Vec4f>(stateSet, host::conventionsUniform);
    const std::optional curve = getUniform<osg::Vec3f>(stateSet, host::depthCurveUniform);
    if (!answers || !curve) return std::nullopt;

    Conventions conventions;
    conventions.reversedDepth = host::answerOf((*answers)[0]);
    conventions.zeroToOneDepth = host::answerOf((*answers)[1]);
    conventions.linearColor = host::answerOf((*answers)[2]);
    conventions.panorama = host::answerOf((*answers)[3]);
    if (curve->x() != host::unstated) conventions.logarithmicScale = curve->x();
    conventions.logarithmicFarthest = curve->y();
    conventions.logarithmicPerFragment = curve->z() != 0.0F;
    conventions.firstTextureUnit = getUniform<int>(stateSet, host::firstUnitUniform).value_or(0);
    conventions.projectionUniform = getText(stateSet, host::projectionText);
    return conventions;
}

void setLight(osg::StateSet& stateSet, const osg::Vec3f& light) { setUniform(stateSet, host::lightUniform, light); }

std::optional<osg::Vec3f> getLight(const osg::StateSet& stateSet) {
    return getUniform<osg::Vec3f>(stateSet, host::lightUniform);
}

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

std::optional<Sunlight> getSunlight(const osg::StateSet& stateSet) {
    const std::optional rows = getUniform<osg::Matrixf>(stateSet, host::sunUniform);
    if (!rows || (*rows)(0, 3) == 0.0F) return std::nullopt;
    const auto row = [&](int index) { return osg::Vec3f((*rows)(index, 0), (*rows)(index, 1), (*rows)(index, 2)); };
    return Sunlight{row(0), row(1), row(2), row(3)};
}

void setCopiesSceneColor(osg::StateSet& stateSet, bool copies) {
    setUniform(stateSet, host::copiesColorUniform, copies);
}

bool getCopiesSceneColor(const osg::StateSet& stateSet) {
    return getUniform<bool>(stateSet, host::copiesColorUniform).value_or(true);
}

void setTakesMarks(osg::StateSet& stateSet, bool takes) { setUniform(stateSet, host::takesMarksUniform, takes); }

std::optional<bool> getTakesMarks(const osg::StateSet& stateSet) {
    return getUniform<bool>(stateSet, host::takesMarksUniform);
}

void setFog(osg::StateSet& stateSet, const osg::Fog* fog) {
    const host::Fog described(fog);
    setUniform(stateSet, host::fogUniform, described.terms);
    setUniform(stateSet, host::fogColorUniform, described.color);
}

std::optional<osg::ref_ptr<osg::Fog>> getFog(const osg::StateSet& stateSet) {
    const std::optional terms = getUniform<osg::Vec4f>(stateSet, host::fogUniform);
    if (!terms) return std::nullopt;
    host::Fog described(nullptr);
    described.terms = *terms;
    described.color = getUniform<osg::Vec3f>(stateSet, host::fogColorUniform).value_or(osg::Vec3f());
    return described.toOsgFog();
}

void setCopiesSceneDepth(osg::StateSet& stateSet, bool copies) {
    setUniform(stateSet, host::depthUnitUniform, copies ? host::copiesDepth : host::noDepth);
}

bool getCopiesSceneDepth(const osg::StateSet& stateSet) {
    return getUniform<int>(stateSet, host::depthUnitUniform).value_or(host::copiesDepth) == host::copiesDepth;
}

bool setSceneDepth(osg::StateSet& stateSet, osg::Texture2D* depth, unsigned int unit) {
    if (!depth || unit < host::lowestDepthUnit) return false;
    stateSet.setTextureAttribute(unit, depth);
    setUniform(stateSet, host::depthUnitUniform, static_cast<int>(unit));
    return true;
}

const osg::Texture2D* getSceneDepth(const osg::StateSet& stateSet) {
    const int unit = getUniform<int>(stateSet, host::depthUnitUniform).value_or(host::copiesDepth);
    if (unit < 0) return nullptr;
    return dynamic_cast<const osg::Texture2D*>(stateSet.getTextureAttribute(unit, osg::StateAttribute::TEXTURE));
}

void setShaderHook(osg::StateSet& stateSet, const ShaderHook& hook) {
    setText(stateSet, host::hookTexts[0], hook.vertex);
    setText(stateSet, host::hookTexts[1], hook.fragment);
    setText(stateSet, host::hookTexts[2], hook.depth);
}

ShaderHook getShaderHook(const osg::StateSet& stateSet) {
    return {getText(stateSet, host::hookTexts[0]), getText(stateSet, host::hookTexts[1]),
            getText(stateSet, host::hookTexts[2])};
}

ShaderHook logarithmicDepth(double farthest) {
    const std::string span = glslFloat(std::log2(1.0 + (farthest > 0.0 ? std::min(farthest, 1e30) : 1.0)));
    return {"void hookVertex(vec4 inView, inout vec4 clip) { clip.z = (2.0 * log2(max(1.0 + clip.w, 1e-6)) / " + span +
                " - 1.0) * clip.w; }",
            "void hookFragment(inout vec4 shade) { gl_FragDepth = log2(1.0 + 1.0 / gl_FragCoord.w) / " + span + "; }",
            "float hookDistance(float depth) { return exp2(depth * " + span + ") - 1.0; }"};
}

} // namespace osgParticleLesson
