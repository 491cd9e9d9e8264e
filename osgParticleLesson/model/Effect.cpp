#include <osgParticleLesson/Effect.h>

#include "model/Parts.h"
#include "model/Properties.h"
#include "model/Text.h"
#include "model/Validation.h"

namespace osgParticleLesson {

Effect::Effect() = default;
Effect::~Effect() = default;

Effect::Effect(const Effect& other, const osg::CopyOp& copyop)
    : Configurable(other, copyop), _emitters(parts::copy(other._emitters, copyop)), _parameters(other._parameters),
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
    _emitters = parts::withoutNulls(std::move(emitters));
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

Diagnostics Effect::validate() const { return diagnosticsOf(findProblems(*this)); }

const std::vector<PropertyInfo>& Effect::getProperties() const {
    using namespace property;
    static const std::vector<PropertyInfo> properties{
        text("description", "What the effect shows, in one line."),
        fixed(number("step", 1.0 / 60.0, {0.001, 1.0, "s"}, "The fixed time step of the simulation.")),
        integer("seed", 0, {0, 4294967295.0}, "Chooses the random numbers."),
        flag("seedFromPlace", false,
             "Whether each node that has no seed of its own gets one from where it first is in the scene, so that "
             "copies differ."),
        flag("findsGlobe", false,
             "Whether a node that is near the Earth's surface in geocentric coordinates takes that for its ground, "
             "with no word from the host."),
        fixed(number(
            "prewarm", 0.0, duration,
            "How long it has been running already at its start, in whole steps. Its own times count from then.")),
        fixed(vector("eye", {}, coordinate,
                     "Where the preferred view is seen from. There is none while this equals the target.")),
        fixed(vector("target", {}, coordinate, "What the preferred view looks at.")),
        fixed(number("homeRadius", 0.0, distance,
                     "What a viewer frames round the target before the effect has begun; 0 means all of it.")),
        fixed(number("fieldOfView", 45.0, {1.0, 170.0, "degrees"}, "The vertical angle of the preferred view.")),
        fixed(number("previewTime", 2.0, duration,
                     "The moment that pictures of the effect show, unless told otherwise.")),
        fixed(color("background", {0, 0, 0, 1}, "The colour that viewers put behind the effect.")),
    };
    return properties;
}

std::uint64_t Effect::getRevision() const { return parts::newestRevision(_emitters, Configurable::getRevision()); }

} // namespace osgParticleLesson
