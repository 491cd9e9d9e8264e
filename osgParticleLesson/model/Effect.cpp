#include <osgParticleLesson/Effect.h>

#include "base/Text.h"
#include "model/Children.h"
#include "model/Links.h"
#include "model/Properties.h"
#include "model/Validation.h"

namespace osgParticleLesson {

Effect::Effect() = default;
Effect::~Effect() = default;

Effect::Effect(const Effect& other, const osg::CopyOp& copyop)
    : Configurable(other, copyop), _emitters(children::copy(other._emitters, copyop)), _parameters(other._parameters),
      _keyBindings(other._keyBindings) {
    if (_emitters != other._emitters) lendParameters();
}

void Effect::lendParameters() {
    const std::vector<Parameter> all = getAllParameters();
    for (const osg::ref_ptr<EmitterConfig>& emitter : _emitters) {
        std::vector<Parameter> lent = _parameters;
        for (std::size_t index = lent.size(); index < all.size(); ++index)
            if (indexOfName(emitter->getParameters(), all[index].name) < 0) lent.push_back(all[index]);
        emitter->borrow(lent);
    }
}

void Effect::setEmitters(Emitters emitters) {
    _emitters = children::withoutNulls(std::move(emitters));
    lendParameters();
    modified();
}

EmitterConfig* Effect::addEmitter(EmitterConfig* emitter) {
    _emitters.emplace_back(emitter ? emitter : new EmitterConfig);
    _emitters.back()->borrow(_parameters);
    modified();
    return _emitters.back().get();
}

void Effect::setParameters(std::vector<Parameter> parameters) {
    _parameters = std::move(parameters);
    lendParameters();
    modified();
}

std::vector<Parameter> Effect::getAllParameters() const {
    std::vector<Parameter> all = _parameters;
    for (const osg::ref_ptr<EmitterConfig>& emitter : _emitters)
        for (const Parameter& parameter : emitter->getParameters())
            if (indexOfName(all, parameter.name) < 0) all.push_back(parameter);
    return all;
}

void Effect::setKeyBindings(std::vector<KeyBinding> bindings) {
    _keyBindings = std::move(bindings);
    modified();
}

std::vector<std::string> Effect::getActions() const {
    std::vector<std::string> actions;
    for (const osg::ref_ptr<EmitterConfig>& emitter : _emitters) {
        for (const osg::ref_ptr<Module>& module : emitter->getModules()) {
            const std::string& action = module->get("action").text;
            if (!action.empty() && std::find(actions.begin(), actions.end(), action) == actions.end())
                actions.push_back(action);
        }
    }
    return actions;
}

osg::ref_ptr<const Effect> Effect::expandLinks() const {
    const osg::ref_ptr<const Effect> expanded = hasLinks(*this) ? Expansion(*this, Check::ErrorsOnly).effect : nullptr;
    return expanded ? expanded.get() : this;
}

Diagnostics Effect::validate() const { return diagnosticsOf(findProblems(*this)); }

const std::vector<PropertyInfo>& Effect::getProperties() const {
    using namespace property;
    static const std::vector<PropertyInfo> properties{
        text("description", "What the effect shows, in one line."),
        fixed(rare(number("step", 1.0 / 60.0, {0.001, 1.0, "s"}, "The simulation's fixed time step."))),
        rare(integer("seed", 0, {0, 4294967295.0}, "The same seed gives the same particles.")),
        rare(flag("seedFromPlace", false,
                  "Whether a node with no seed of its own derives one from its first place, so that copies differ.")),
        rare(flag("findsGlobe", true,
                  "Whether a node near the Earth's surface, in geocentric coordinates, stands upright though the host "
                  "has set no globe.")),
        fixed(number("prewarm", 0.0, duration,
                     "How long it has already run when it starts, in whole steps. Modules' times include this.")),
        fixed(vector("eye", {}, coordinate,
                     "The camera of the preferred view. There is none while this equals 'target'.")),
        fixed(vector("target", {}, coordinate, "The point that the preferred view looks at.")),
        fixed(rare(number("homeRadius", 0.0, distance,
                          "The radius round 'target' that a viewer first frames; 0 frames the whole effect."))),
        fixed(rare(number("fieldOfView", 45.0, {1.0, 170.0, "degrees"}, "The preferred view's vertical angle."))),
        fixed(number("previewTime", 2.0, duration, "The default time of its pictures.")),
        fixed(color("background", {0, 0, 0, 1}, "The colour that viewers put behind the effect.")),
    };
    return properties;
}

} // namespace osgParticleLesson
