#include "host/HostSignature.h"

#include "host/HostState.h"
#include "host/OsgEarthDepth.h"
#include "host/OsgEarthSky.h"
#include "host/ShaderVariant.h"
#include "host/StateStacks.h"
#include "settings/StateKeys.h"

#include <algorithm>
#include <array>

namespace osgParticleLesson {
namespace {

using Attribute = osg::StateAttribute;

const std::string& thermalName() {
    static const std::string name = host::thermalUniform;
    return name;
}

const std::string& resolutionName() {
    static const std::string name = host::resolutionUniform;
    return name;
}

/// Mixes an address into the hash `sum`, with a bijection that spreads each bit over the whole result.
std::uint64_t withAddress(std::uint64_t sum, const void* address) {
    const std::uint64_t bits = (sum ^ reinterpret_cast<std::uintptr_t>(address)) * 0x9E3779B97F4A7C15ULL;
    return (bits ^ (bits >> 32U)) * 0xBF58476D1CE4E5B9ULL;
}

bool modeCounts(const osg::StateSet::ModeList::value_type& mode) {
    constexpr std::array<GLenum, 3> replaced{GL_BLEND, GL_DEPTH_TEST, 0x0BC0 /* GL_ALPHA_TEST */};
    constexpr std::array<GLenum, 5> unread{GL_CULL_FACE, 0x0B50 /* GL_LIGHTING */, 0x0B57 /* GL_COLOR_MATERIAL */,
                                           0x0BA1 /* GL_NORMALIZE */, 0x803A /* GL_RESCALE_NORMAL */};
    if (std::count(replaced.begin(), replaced.end(), mode.first) > 0) return (mode.second & Attribute::OVERRIDE) != 0;
    return std::count(unread.begin(), unread.end(), mode.first) == 0 &&
           mode.first - host::firstLightMode >= host::Lights::mostLights;
}

bool attributeCounts(const osg::StateSet::AttributeList::value_type& attribute) {
    switch (attribute.first.first) {
    case Attribute::PROGRAM: return host::mayHaveOsgEarthCurve(*attribute.second.first);
    case Attribute::MATERIAL:
    case Attribute::ALPHAFUNC:
    case Attribute::CULLFACE:
    case Attribute::FRONTFACE:
    case Attribute::SHADEMODEL:
    case Attribute::LINEWIDTH: return false;
    case Attribute::BLENDFUNC:
    case Attribute::BLENDEQUATION:
    case Attribute::DEPTH: return (attribute.second.second & Attribute::OVERRIDE) != 0;
    default: return true;
    }
}

bool isReversedOrRanged(const osg::Depth& depth) {
    return host::isReversed(depth).value_or(false) || depth.getZNear() != 0.0 || depth.getZFar() != 1.0;
}

bool counts(const osg::StateSet& stateSet) {
    const auto isOurs = [](const auto& uniform) {
        return uniform.first.rfind("opl_", 0) == 0 && uniform.first != host::takesMarksUniform;
    };
    return std::any_of(stateSet.getModeList().begin(), stateSet.getModeList().end(), modeCounts) ||
           std::any_of(stateSet.getAttributeList().begin(), stateSet.getAttributeList().end(), attributeCounts) ||
           std::any_of(stateSet.getUniformList().begin(), stateSet.getUniformList().end(), isOurs) ||
           host::OsgEarthSky::isIn(stateSet) || stateSet.getTextureAttributeList().size() > host::lowestDepthUnit;
}

} // namespace

bool affectsParticles(const osg::StateSet& stateSet) {
    const auto* const depth = dynamic_cast<const osg::Depth*>(stateSet.getAttribute(Attribute::DEPTH));
    const auto isLight = [](const auto& mode) { return mode.first - host::firstLightMode < host::Lights::mostLights; };
    return counts(stateSet) || (depth && isReversedOrRanged(*depth)) || !stateSet.getDefineList().empty() ||
           std::any_of(stateSet.getModeList().begin(), stateSet.getModeList().end(), isLight);
}

DrawNeeds DrawNeeds::of(const osg::State& state) {
    const std::array<std::string_view, 3> hooks = host::findHooks(state);
    osg::Vec4f thermal;
    DrawNeeds needs{host::readUniform(state, thermalName(), thermal) ||
                    std::any_of(hooks.begin(), hooks.end(), mayReadVelocity)};
    host::readUniform(state, resolutionName(), needs.resolutionDivisor);
    return needs;
}

HostSignatures::Sum HostSignatures::sumDownTo(const osgUtil::StateGraph* graph) {
    if (!graph) return {};
    const auto depth = static_cast<std::size_t>(graph->_depth);
    if (depth < _path.size() && _path[depth].graph == graph) return _path[depth];
    Sum sum = sumDownTo(graph->_parent);
    sum.graph = graph;
    if (const osg::StateSet* const stateSet = graph->getStateSet()) {
        sum.ofAll = withAddress(sum.ofAll, stateSet);
        bool isCounted = counts(*stateSet);
        for (const auto& [mode, flags] : stateSet->getModeList()) {
            // A light's switch matters only once one has been turned off.
            if (mode - host::firstLightMode >= host::Lights::mostLights) continue;
            sum.hasLightOff = sum.hasLightOff || (flags & Attribute::ON) == 0;
            isCounted = isCounted || sum.hasLightOff;
        }
        if (isCounted && stateSet->getUniform(thermalName())) sum.needs.readsLastPlane = true;
        if (const osg::Uniform* const divisor = isCounted ? stateSet->getUniform(resolutionName()) : nullptr)
            divisor->get(sum.needs.resolutionDivisor);
        static const std::string detailName = host::detailUniform;
        if (const osg::Uniform* const detail = isCounted ? stateSet->getUniform(detailName) : nullptr)
            detail->get(sum.needs.detail);
        if (const auto* const depth = dynamic_cast<const osg::Depth*>(stateSet->getAttribute(Attribute::DEPTH))) {
            sum.hasOwnDepth = sum.hasOwnDepth || isReversedOrRanged(*depth);
            isCounted = isCounted || sum.hasOwnDepth;
        }
        static const std::string projectionName = host::projectionText;
        static const std::array<std::string, 3> hookNames{host::hookTexts[0], host::hookTexts[1], host::hookTexts[2]};
        if (const std::string* const name = host::findText(*stateSet, projectionName)) sum.projectionUniform = name;
        for (const std::string& name : hookNames) {
            const std::string* const hook = host::findText(*stateSet, name);
            if (!hook) continue;
            sum.hasHook = true;
            sum.needs.readsLastPlane = sum.needs.readsLastPlane || mayReadVelocity(*hook);
            sum.readsNodeMatrix = sum.readsNodeMatrix || hook->find("_ModelView") != std::string::npos ||
                                  hook->find("_NormalMatrix") != std::string::npos;
        }
        if (isCounted || (sum.projectionUniform && stateSet->getUniform(*sum.projectionUniform)))
            sum.ofThoseThatCount = withAddress(sum.ofThoseThatCount, stateSet);
    }
    _path.resize(std::max(_path.size(), depth + 1));
    return _path[depth] = sum;
}

std::uint64_t HostSignatures::of(const osgUtil::StateGraph* graph, const osg::Matrix* projection,
                                 const osg::Matrix* modelView) {
    const Sum sum = sumDownTo(graph);
    const std::uint64_t signature = withAddress(sum.hasHook ? sum.ofAll : sum.ofThoseThatCount, projection);
    return sum.readsNodeMatrix ? withAddress(signature, modelView) : signature;
}

} // namespace osgParticleLesson
