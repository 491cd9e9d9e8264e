#include "support/FixedFunction.h"

#include "support/FixedFunctionShader.h"

#include <osg/ClipPlane>
#include <osg/Fog>
#include <osg/Geometry>
#include <osg/LightModel>
#include <osg/Material>
#include <osg/View>
#include <osgUtil/CullVisitor>

#include <array>
#include <map>
#include <mutex>
#include <utility>

namespace particleTools {
namespace {

// A core profile's headers lack these.
constexpr GLenum lightingMode = 0x0B50;
constexpr GLenum firstLightMode = 0x4000;
constexpr GLenum firstClipMode = 0x3000;
constexpr GLenum fogMode = 0x0B60;
constexpr unsigned int lightCount = 8;

using Attribute = osg::StateAttribute;

/// What the state sets down to a leaf say, by OSG's rule for OVERRIDE and PROTECTED. osg::State forgets the modes that
/// it may not set.
class InheritedState {
public:
    explicit InheritedState(const osgUtil::StateGraph* graph) {
        for (; graph; graph = graph->_parent)
            if (graph->getStateSet()) _fromRoot.insert(_fromRoot.begin(), graph->getStateSet());
    }

    bool isOn(GLenum mode, bool otherwise) const {
        unsigned int flags = otherwise ? Attribute::ON : Attribute::OFF;
        for (const osg::StateSet* const each : _fromRoot)
            if (const unsigned int own = each->getMode(mode); own != Attribute::INHERIT && replaces(own, flags))
                flags = own;
        return (flags & Attribute::ON) != 0;
    }

private:
    static bool replaces(unsigned int own, unsigned int above) {
        return (above & Attribute::OVERRIDE) == 0 || (own & Attribute::PROTECTED) != 0;
    }

    std::vector<const osg::StateSet*> _fromRoot;
};

template <typename Type> const Type* applied(const osg::State& state, Attribute::Type type) {
    return dynamic_cast<const Type*>(state.getLastAppliedAttribute(type));
}

/// A light or a clip plane, and the matrix that takes it to the view.
using Placed = std::pair<const Attribute*, osg::Matrixd>;

Placed findPlaced(osg::RenderInfo& info, osgUtil::RenderStage& stage, Attribute::Type type, unsigned int number) {
    Placed found;
    const osg::View* const view = info.getView();
    if (view && view->getLightingMode() != osg::View::NO_LIGHT && view->getLight() &&
        view->getLight()->getTypeMemberPair() == Attribute::TypeMemberPair(type, number))
        found = {view->getLight(), view->getLightingMode() == osg::View::SKY_LIGHT
                                       ? info.getState()->getInitialViewMatrix()
                                       : osg::Matrixd()};
    for (const auto& [container, toStage] :
         {std::pair(stage.getInheritedPositionalStateContainer(), stage.getInheritedPositionalStateContainerMatrix()),
          std::pair(stage.getPositionalStateContainer(), osg::Matrixd())}) {
        if (!container) continue;
        for (const auto& [attribute, matrix] : container->getAttrMatrixList())
            if (attribute->getTypeMemberPair() == Attribute::TypeMemberPair(type, number))
                found = {attribute.get(), matrix ? *matrix * toStage : osg::Matrixd()};
    }
    return found;
}

/// Sets the uniforms of the emulating program, which is in use.
class Emulation {
public:
    Emulation(osg::RenderInfo& info, osgUtil::RenderStage& stage, const osgUtil::StateGraph* graph)
        : _info(info), _state(*info.getState()), _api(*_state.get<osg::GLExtensions>()), _stage(stage), _modes(graph) {}

    void run() const {
        setMaterial();
        setLights();
        setFog();
        std::array<osg::Vec4f, 6> planes;
        for (unsigned int number = 0; number < planes.size(); ++number) {
            const auto [attribute, toView] = findPlaced(_info, _stage, Attribute::CLIPPLANE, number);
            if (const auto* const plane = dynamic_cast<const osg::ClipPlane*>(attribute);
                plane && _modes.isOn(firstClipMode + number, false))
                planes.at(number) = osg::Matrixd::inverse(toView) * plane->getClipPlane();
        }
        set("clipPlanes", planes.data(), planes.size());
        const Attribute* const texture = _state.getLastAppliedTextureAttribute(0, Attribute::TEXTURE);
        _api.glUniform1i(locationOf("hasPicture"), texture && texture->getNumParents() > 0 ? 1 : 0);
    }

private:
    GLint locationOf(const char* name) const { return _state.getLastAppliedProgramObject()->getUniformLocation(name); }
    void set(const char* name, const osg::Vec4f* values, std::size_t count = 1) const {
        _api.glUniform4fv(locationOf(name), static_cast<GLsizei>(count), values->ptr());
    }

    void setMaterial() const {
        using osg::Material;
        static const osg::ref_ptr plain = new Material;
        const auto* const own = applied<Material>(_state, Attribute::MATERIAL);

        // Leaving a state set applies a default material, where a viewer's own follows the vertices' colours.
        const bool isOwn = own && own->getNumParents() > 0;
        const Material& material = isOwn ? *own : *plain;
        const Material::ColorMode mode = isOwn ? material.getColorMode() : Material::AMBIENT_AND_DIFFUSE;
        const std::array colors{material.getAmbient(Material::FRONT), material.getDiffuse(Material::FRONT),
                                material.getSpecular(Material::FRONT), material.getEmission(Material::FRONT)};
        set("material", colors.data(), colors.size());
        const auto follows = [&](Material::ColorMode one, Material::ColorMode other) {
            return mode == one || mode == other ? 1 : 0;
        };
        _api.glUniform4i(locationOf("followsColor"), follows(Material::AMBIENT, Material::AMBIENT_AND_DIFFUSE),
                         follows(Material::DIFFUSE, Material::AMBIENT_AND_DIFFUSE),
                         follows(Material::SPECULAR, Material::SPECULAR),
                         follows(Material::EMISSION, Material::EMISSION));
        _api.glUniform1f(locationOf("shininess"), material.getShininess(Material::FRONT));
        _api.glVertexAttrib4fv(_state.getColorAlias()._location, colors[1].ptr());
        _api.glVertexAttrib3f(_state.getNormalAlias()._location, 0.0F, 0.0F, 1.0F);
    }

    void setLights() const {
        std::vector<osg::Vec4f> texels;
        const bool hasOwnLight = _info.getView() && _info.getView()->getLightingMode() != osg::View::NO_LIGHT;
        for (unsigned int number = 0; number < lightCount; ++number) {
            const auto [attribute, toView] = findPlaced(_info, _stage, Attribute::LIGHT, number);
            const auto* const light = dynamic_cast<const osg::Light*>(attribute);
            if (!light || !_modes.isOn(firstLightMode + number, true)) continue;
            const osg::Vec4d place = osg::Vec4d(light->getPosition()) * toView;
            osg::Vec3f axis = osg::Matrixd::transform3x3(light->getDirection(), toView);
            axis.normalize();
            texels.insert(texels.end(), {place.w() != 0.0 ? place / place.w() : place, light->getAmbient(),
                                         light->getDiffuse(), light->getSpecular(),
                                         osg::Vec4f(axis, std::cos(osg::DegreesToRadians(light->getSpotCutoff()))),
                                         osg::Vec4f(light->getConstantAttenuation(), light->getLinearAttenuation(),
                                                    light->getQuadraticAttenuation(), light->getSpotExponent())});
        }
        if (!texels.empty()) set("lights", texels.data(), texels.size());
        _api.glUniform1i(locationOf("lightCount"),
                         _modes.isOn(lightingMode, hasOwnLight) ? static_cast<GLint>(texels.size() / 6) : -1);
        const auto* const model = applied<osg::LightModel>(_state, Attribute::LIGHTMODEL);
        const osg::Vec4f ambient =
            model && model->getNumParents() > 0 ? model->getAmbientIntensity() : osg::Vec4f(0.1F, 0.1F, 0.1F, 1.0F);
        set("sceneAmbient", &ambient);
    }

    void setFog() const {
        osg::Vec4f terms(1.0F, 0.0F, 0.0F, 0.0F);
        if (const auto* const fog = _modes.isOn(fogMode, false) ? applied<osg::Fog>(_state, Attribute::FOG) : nullptr) {
            if (fog->getMode() == osg::Fog::LINEAR)
                terms = osg::Vec4f(fog->getEnd(), -1.0F, 0.0F, 0.0F) / (fog->getEnd() - fog->getStart());
            else if (fog->getMode() == osg::Fog::EXP) terms.z() = fog->getDensity();
            else terms.w() = osg::square(fog->getDensity());
            set("fogColor", &fog->getColor());
        }
        set("fog", &terms);
    }

    osg::RenderInfo& _info;
    osg::State& _state;
    const osg::GLExtensions& _api;
    osgUtil::RenderStage& _stage;
    InheritedState _modes;
};

/// Each osg::State has its own, so that it ends with its context.
struct EmulatingProgram : osg::Referenced {
    explicit EmulatingProgram(unsigned int /*contextID*/) {
        program->addShader(new osg::Shader(osg::Shader::VERTEX, fixedFunctionVertex));
        program->addShader(new osg::Shader(osg::Shader::FRAGMENT, fixedFunctionFragment));
    }

    /// Whether the state has no program, this one, or the one that osg::StateSet::setGlobalDefaults() gives.
    bool replaces(const osg::State& state) const {
        const auto* const own = dynamic_cast<const osg::Program*>(state.getLastAppliedAttribute(Attribute::PROGRAM));
        if (!own) return !state.getLastAppliedAttribute(Attribute::PROGRAM);
        return own == program ||
               (own->getNumShaders() == 0
                    ? typeid(*own) == typeid(osg::Program)
                    : own->getShader(0)->getShaderSource().find("// gl3_VertexShader") != std::string::npos);
    }

    osg::ref_ptr<osg::Program> program = new osg::Program;
};

/// OSG has no hook between applying a leaf's state and drawing it, so this does both itself.
struct EmulatingLeaf : osgUtil::RenderLeaf {
    explicit EmulatingLeaf(osg::Drawable& first) : osgUtil::RenderLeaf(&first, nullptr, nullptr) {}

    void render(osg::RenderInfo& info, osgUtil::RenderLeaf* previous) override {
        osg::State& state = *info.getState();
        if (!state.getUseVertexAttributeAliasing() || state.getAbortRendering())
            return osgUtil::RenderLeaf::render(info, previous);
        state.applyProjectionMatrix(_projection);
        state.applyModelViewMatrix(_modelview);
        osgUtil::StateGraph::moveStateGraph(state, previous ? previous->_parent->_parent : nullptr, _parent->_parent);
        state.apply(_parent->getStateSet());
        if (const EmulatingProgram& own = *state.get<EmulatingProgram>(); own.replaces(state)) {
            state.applyAttribute(own.program);
            if (state.getLastAppliedProgramObject()) Emulation(info, *stage, _parent).run();
        }
        state.applyModelViewAndProjectionUniformsIfRequired();
        _drawable->draw(info);
        if (_dynamic) state.decrementDynamicObjectCount();
    }

    osgUtil::RenderStage* stage = nullptr;
};

/// Keeps OSG from setting the modes that the core profile lacks. Only the first call for a state touches it, which
/// comes before any draw.
void forbidLegacyModes(osg::State& state) {
    static std::mutex mutex;
    static std::map<const osg::State*, osg::observer_ptr<osg::State>> known;
    const std::lock_guard lock(mutex);
    if (std::exchange(known[&state], &state).valid()) return;

    // The alpha test, colour material, normalising and rescaling come first.
    for (const GLenum mode : {0x0BC0U, 0x0B57U, 0x0BA1U, 0x803AU, lightingMode, fogMode})
        state.setModeValidity(mode, false);
    for (unsigned int number = 0; number < lightCount; ++number) state.setModeValidity(firstLightMode + number, false);
    state.setGlobalDefaultTextureModeValue(0, GL_TEXTURE_2D, false);
    const_cast<osg::State::ModeMap&>(state.getTextureModeMapList()[0])[GL_TEXTURE_2D].valid = false;
}

class EmulatingCullVisitor : public osgUtil::CullVisitor {
public:
    osgUtil::CullVisitor* clone() const override { return new EmulatingCullVisitor; }

    void apply(osg::Group& group) override {
        meetState();
        osgUtil::CullVisitor::apply(group);
    }

    /// The visitor takes its leaves from a list that it reuses.
    void apply(osg::Drawable& drawable) override {
        meetState();
        while (_currentReuseRenderLeafIndex < _reuseRenderLeafList.size() &&
               _reuseRenderLeafList[_currentReuseRenderLeafIndex]->referenceCount() > 1)
            ++_currentReuseRenderLeafIndex;
        if (_currentReuseRenderLeafIndex == _reuseRenderLeafList.size())
            _reuseRenderLeafList.emplace_back(new EmulatingLeaf(drawable));
        if (auto* const leaf = dynamic_cast<EmulatingLeaf*>(_reuseRenderLeafList[_currentReuseRenderLeafIndex].get()))
            leaf->stage = getCurrentRenderStage();
        osgUtil::CullVisitor::apply(drawable);
    }
    using osgUtil::CullVisitor::apply;

private:
    void meetState() {
        if (getState() && _met != getState() && getState()->getUseVertexAttributeAliasing())
            forbidLegacyModes(*(_met = getState()));
    }

    osg::observer_ptr<osg::State> _met;
};

/// Drops OSG's notices of the attributes that are emulated.
struct EmulatedNotices : osg::NotifyHandler {
    void notify(osg::NotifySeverity severity, const char* message) override {
        for (const std::string name : {"Material", "Light", "LightModel", "Fog", "ClipPlane"})
            if (std::string_view(message).find(" " + name + "::apply(State&) - not supported") !=
                std::string_view::npos)
                return;
        next->notify(severity, message);
    }

    osg::ref_ptr<osg::NotifyHandler> next = osg::getNotifyHandler();
};

} // namespace

void emulateFixedFunction() {
    if (dynamic_cast<EmulatingCullVisitor*>(osgUtil::CullVisitor::prototype().get())) return;
    osgUtil::CullVisitor::prototype() = new EmulatingCullVisitor;
    osg::setNotifyHandler(new EmulatedNotices);
}

void emulateIfOsgIsCore() {
    if (isOsgCore) emulateFixedFunction();
}

} // namespace particleTools
