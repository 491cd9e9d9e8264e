#include "model/PlayedBirths.h"

#include "formula/HostRate.h"
#include "model/LinkedEmitters.h"
#include "model/OwnValues.h"
#include "model/Registry.h"
#include "model/Targets.h"

namespace osgParticleLesson {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

Scalar scalarOf(FormulaInput input) { return Scalar::parameter(infoOf(input).fullName); }

const Scalar& numberOf(const Configurable& object, const char* field) { return object.get(field).numbers[0]; }

bool isTime(const std::string& name) { return name == infoOf(FormulaInput::Time).fullName; }

auto replacingTime(const Scalar& time) {
    return [time](const std::string& name) { return isTime(name) ? time : Scalar::parameter(name); };
}

class TriggerMaker {
public:
    TriggerMaker(EmitterConfig& carrier, const FormulaScope& scope, double step)
        : _carrier(carrier), _scope(scope), _step(step) {}

    /// Returns whether the emitter had births of its own.
    bool takeBirths(EmitterConfig& emitter) {
        bool hasAny = false;
        for (const osg::ref_ptr<Module>& module : emitter.getModules()) {
            const ModuleType& type = typeOf(*module);
            if (!module->get("enabled").toFlag()) continue;
            const bool isTrigger = type.cause != ModuleType::Cause::None;
            const Reaction reaction = isTrigger ? reactionOf(*module) : Reaction::Emit;
            if (isTrigger && (type.cause != ModuleType::Cause::Particle || reaction <= Reaction::End ||
                              reaction == Reaction::Enable || reaction == Reaction::Disable))
                throw LinkError{"particles cannot play it, since its " + type.name + " acts on whole emitters"};
            if (!type.createBirthSource) continue;
            if (type.name == "Burst" && module->get("action").text.empty()) addBurst(*module, emitter);
            else if (type.name == "Rate") addRate(*module, emitter);
            else
                throw LinkError{"particles cannot play it, since the births of its " + type.name +
                                " do not follow the time"};
            module->set("enabled", false);
            hasAny = true;
        }
        return hasAny;
    }

    void giveLife() {
        const auto setsLife = [](const Module* each) {
            return typeOf(*each).sets == ModuleType::Quantity::Life && each->get("enabled").toFlag();
        };
        if (std::any_of(_carrier.getModules().begin(), _carrier.getModules().end(), setsLife)) return;
        if (_lastBirth == endless)
            throw LinkError{
                "its births have no end, so give this emitter a Lifetime for how long each particle plays it"};
        _carrier.addModule("Lifetime", {{"seconds", _lastBirth + 2.0 * _step}});
    }

private:
    Scalar startOf(const EmitterConfig& emitter) const {
        return numberOf(_carrier, "start") + numberOf(emitter, "start");
    }

    /// Returns the condition that the carrier is not yet that old.
    Scalar lastingUntil(const Scalar& end) {
        _lastBirth = std::max(_lastBirth, Formula(end, _scope).range().high);
        return Scalar::function("<", {scalarOf(FormulaInput::Age), end + _step});
    }

    void addTrigger(const char* type, const EmitterConfig& emitter, std::map<std::string, Value> values) {
        values.insert({{"do", "emit"}, {"target", emitter.getName()}, {"offset", sumOfOrigins(_carrier, emitter)}});
        _carrier.addModule(type, values);
    }

    void addBurst(const Module& burst, const EmitterConfig& emitter) {
        const Scalar first = numberOf(burst, "time") + startOf(emitter);
        const double cycles = burst.get("cycles").toNumber();
        const Scalar& count = numberOf(burst, "count");
        if (cycles == 1.0) {
            lastingUntil(first);
            return addTrigger("OnAge", emitter, {{"seconds", first}, {"count", count}});
        }
        const Scalar& interval = numberOf(burst, "interval");
        if (Formula(interval, _scope).range().low < _step)
            throw LinkError{"particles cannot play it, since its Burst can come more than once in a step"};
        if (cycles == 0.0) _lastBirth = endless;
        addTrigger(
            "OnAge", emitter,
            {{"seconds", first},
             {"once", false},
             {"interval", interval},
             {"count", cycles == 0.0 ? count : count * lastingUntil(first + interval * (cycles - 0.5) - _step)}});
    }

    /// A spread of its runs or pauses counts by its mean.
    void addRate(const Module& rate, const EmitterConfig& emitter) {
        const auto spread = [&](const char* field, const char* more) {
            return numberOf(rate, field) + numberOf(rate, more) * 0.5;
        };
        const Scalar run = spread("duration", "durationSpread");
        const Scalar pause = Scalar::function("max", {spread("pause", "pauseSpread"), 1e-6});
        const Scalar first =
            numberOf(rate, "delay") + startOf(emitter) + (rate.get("startsPaused").toFlag() ? pause : Scalar());
        const double cycles = rate.get("cycles").toNumber();
        const bool mayHaveNoRuns = Formula(run, _scope).range().low == 0.0;
        const bool repeats = run != Scalar() && cycles != 1.0;
        Scalar time = Scalar::function("max", {scalarOf(FormulaInput::Age) - (first + 0.5 * _step), 0.0});
        if (repeats) time = Scalar::function("mod", {time, run + pause});
        Scalar perSecond = substitute(numberOf(rate, "perSecond"), replacingTime(time));
        if (mayHaveNoRuns)
            _lastBirth = std::max(_lastBirth, Formula(first, _scope).range().high +
                                                  HostRate(rate, "perSecond", _scope.parameters).lastNonZero());
        if (repeats && cycles == 0.0) _lastBirth = endless;
        else if (repeats) perSecond = perSecond * lastingUntil(first + (run + pause) * cycles - pause);
        else lastingUntil(first + run);
        addTrigger(
            "OnTheWay", emitter,
            {{"perSecond", perSecond}, {"delay", first}, {"duration", run}, {"pause", repeats ? pause : Scalar()}});
    }

    EmitterConfig& _carrier;
    const FormulaScope& _scope;
    double _step;
    double _lastBirth = 0.0;
};

/// For the names of values that are handed down. The linked effect may have such values for plays of its own.
std::string findFreePrefix(const Effect& linked) {
    for (int depth = 1;; ++depth) {
        std::string prefix = "play" + std::to_string(depth) + "_";
        const auto takesIt = [&](const EmitterConfig* each) {
            return declaresValue(*each, prefix + "start") || declaresValue(*each, prefix + "x");
        };
        if (std::none_of(linked.getEmitters().begin(), linked.getEmitters().end(), takesIt)) return prefix;
    }
}

using Played = std::vector<EmitterConfig*>;

/// Has each emitter pass a value of its parent on to its children, and returns the formula that reads it.
Scalar handDown(const Played& emitters, const std::string& value) {
    Scalar inherited = Scalar::parameter(std::string(parentPrefix) + value);
    for (EmitterConfig* const emitter : emitters) emitter->addModule("Set", {{"value", value}, {"to", inherited}});
    return inherited;
}

template <typename Test> bool anyModule(const Played& emitters, const Test& test) {
    return std::any_of(emitters.begin(), emitters.end(), [&](const EmitterConfig* emitter) {
        return std::any_of(emitter->getModules().begin(), emitter->getModules().end(),
                           [&](const Module* each) { return !typeOf(*each).createBirthSource && test(*each); });
    });
}

/// Makes each play's time count from its carrier's birth.
void countTimeFromBirth(EmitterConfig& carrier, const Played& emitters, const std::string& value) {
    const auto runsByEffect = [](const Module& each) {
        return each.get("clock").text == "effect" && each.findProperty("delay");
    };
    const bool readsTime =
        anyModule(emitters, [&](const Module& each) { return anyName(each, isTime) || runsByEffect(each); });
    if (readsTime)
        carrier.addModule("Set", {{"value", value}, {"to", scalarOf(FormulaInput::Time) + numberOf(carrier, "start")}});
    const Scalar start = readsTime ? handDown(emitters, value) : Scalar();
    for (EmitterConfig* const emitter : emitters) {
        const Scalar began = start + numberOf(*emitter, "start");
        emitter->set("start", 0.0);
        for (const osg::ref_ptr<Module>& module : emitter->getModules()) {
            if (typeOf(*module).createBirthSource) continue;
            substitute(*module, replacingTime(Scalar::function("max", {scalarOf(FormulaInput::Time) - began, 0.0})));
            if (runsByEffect(*module)) module->set("delay", numberOf(*module, "delay") + began);
        }
    }
}

/// Makes each play's colliders, zones and forces stand where its carrier was born.
void measureFromBirthplace(EmitterConfig& carrier, const Played& emitters, const std::string& prefix) {
    const auto isPosition = [](const std::string& name) { return name.rfind("particle.position.", 0) == 0; };
    if (!anyModule(emitters, [&](const Module& each) {
            return typeOf(each).stage != ModuleInfo::Stage::Init &&
                   (each.findProperty("center") || anyName(each, isPosition));
        }))
        return;
    const std::string setters = carrier.getName() + "/birthplace";
    for (int axis = 0; axis < 3; ++axis) {
        const std::string value = prefix + "xyz"[axis];
        const auto along = [&](FormulaInput first) {
            return scalarOf(static_cast<FormulaInput>(static_cast<int>(first) + axis));
        };

        // A child has its place only after its init modules, so a trigger notes it.
        const Scalar born = along(FormulaInput::Position) - along(FormulaInput::Velocity) * scalarOf(FormulaInput::Age);
        carrier
            .addModule("Set",
                       {{"value", value}, {"to", born + carrier.get("origin").numbers[axis]}, {"enabled", false}})
            ->setName(setters);
        const Scalar place = handDown(emitters, value);
        for (EmitterConfig* const emitter : emitters) {
            Value origin = emitter->get("origin");
            origin.numbers[axis] = origin.numbers[axis] + place;
            emitter->set("origin", origin);
        }
    }
    EmitterConfig::Modules modules = carrier.getModules();
    const auto isTrigger = [](const Module* each) { return typeOf(*each).cause != ModuleType::Cause::None; };
    modules.insert(std::find_if(modules.begin(), modules.end(), isTrigger),
                   new Module("OnBirth", {{"do", "apply"}, {"target", setters}}));
    carrier.setModules(modules);
}

} // namespace

void playFromParticles(EmitterConfig& carrier, Effect& linked, const FormulaScope& scope, double step) {
    const auto setIfUnset = [&](const char* field, const Value& value) {
        if (carrier.getValues().count(field) == 0) carrier.set(field, value);
    };
    constexpr int usualPlays = 64;
    setIfUnset("capacity", usualPlays);
    carrier.set("essential", true);

    TriggerMaker triggers(carrier, scope, step);
    Played played;
    for (std::size_t index = 0; index < linked.getEmitters().size(); ++index) {
        EmitterConfig& emitter = *linked.getEmitters()[index];
        if (!emitter.get("enabled").toFlag()) continue;
        const bool hasBirths = triggers.takeBirths(emitter);
        if (hasBirths || !findParents(linked, index).empty()) played.push_back(&emitter);
        const double room = emitter.get("capacity").toNumber() * carrier.get("capacity").toNumber();
        emitter.set("capacity", std::min(room, emitter.findProperty("capacity")->maximum));
        if (emitter.get("space").text == "world") setIfUnset("space", "world");
        if (!carrier.get("visible").toFlag()) emitter.set("visible", false);
    }
    triggers.giveLife();
    carrier.set("visible", false);
    const std::string prefix = findFreePrefix(linked);
    countTimeFromBirth(carrier, played, prefix + "start");
    measureFromBirthplace(carrier, played, prefix);

    // Its triggers have taken these over.
    carrier.set("origin", osg::Vec3d());
    carrier.set("start", 0.0);
}

} // namespace osgParticleLesson
