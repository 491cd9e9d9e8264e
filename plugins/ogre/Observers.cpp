#include "ogre/System.h"

#include <algorithm>

namespace osgParticleLesson::importers {

// Particle Universe's observers and their handlers, as triggers.

namespace {

/// A trigger module without its reaction.
struct Condition {
    std::string type;
    Settings settings;
};

/// What a handler does, as settings of a trigger.
struct Reaction {
    Settings settings;
    bool needsParticle = false;
};

/// A comparison such as `less_than 2`.
struct Threshold {
    Threshold(Fields& fields, const Statement* statement) {
        const bool hasWord = statement && isAmong(statement->value(0), "less_than greater_than equals");
        if (hasWord) way = statement->value(0);
        if (const std::vector<double> numbers = fields.numbersOf(statement, 1, 1, hasWord ? 1 : 0); !numbers.empty())
            value = numbers[0];
    }

    bool isBelow() const { return way == "less_than"; }

    std::string way = "greater_than";
    double value = 0.0;
};

bool watchesPool(Component& observer) {
    return isAmong(observer.type, "oncount onclear onquota onrandom") ||
           (observer.type == "ontime" && observer.fields.flag("since_start_system", false));
}

bool sees(Component& observer, const Stream& stream) {
    const std::string kind = observer.fields.text("observe_particle_type");

    return kind.empty() || kind == (stream.carries.empty() ? "visual" : stream.carries) + "_particle";
}

/// Returns the name of an observer's per-particle triggers. They start disabled, and its condition on the whole pool
/// enables them.
std::string gateOf(const Component& observer) { return observer.id + " then"; }

std::optional<Reaction> switchReaction(System& system, Pool& pool, Fields& handler) {
    const Statement* const statement = handler.find("enable_component");
    if (!statement) return std::nullopt;
    const std::string kind = statement->value(0);
    const std::string name = statement->value(1);
    std::string targets;
    for (Pool& other : system.pools)
        for (const Component& emitter : other.emitters)
            if (kind == "technique_component" && other.own.name == name) targets += emitter.id + ",";
    if (!targets.empty()) handler.warn(statement, "is approximated: only the technique's emitters are switched");
    const auto list = kind == "emitter_component"    ? &Pool::emitters
                      : kind == "affector_component" ? &Pool::affectors
                                                     : &Pool::observers;
    if (const Component* found = system.find(list, name, pool).second; found && kind != "technique_component")
        targets = found->id;
    const std::optional<bool> enables = handler.flagOf(*statement, 2);
    if (targets.empty())
        handler.warn(statement, "is skipped, because there is no " + cite(kind) + " named " + cite(name));
    if (targets.empty() || !enables) return std::nullopt;
    return Reaction{{{"do", *enables ? "enable" : "disable"}, {"target", targets}}, false};
}

std::optional<Reaction> placementReaction(System& system, Pool& pool, Fields& handler) {
    const auto [other, emitter] = system.find(&Pool::emitters, handler.text("force_emitter"), pool);
    if (!emitter) {
        handler.abandon("is skipped, because there is no emitter named " + cite(handler.text("force_emitter")));
        return std::nullopt;
    }
    if (!handler.flag("inherit_position", true))
        handler.skip("inherit_position", "is skipped: the births are always at the particle");
    for (const char* keyword : {"inherit_orientation", "inherit_time_to_live", "inherit_mass", "inherit_texture_coord",
                                "inherit_width", "inherit_height", "inherit_depth"})
        if (handler.flag(keyword, false)) handler.skip(keyword);
    const bool takesVelocity = handler.flag("inherit_direction", false);
    if (takesVelocity)
        handler.warn(handler.find("inherit_direction"),
                     "is approximated: the particle's velocity is added to the emitter's own");
    return Reaction{{{"do", "emit"},
                     {"target", system.streamOf(*other, *emitter, Stream::Origin::Placed).config->getName()},
                     {"count", handler.number("number_of_particles", 1.0)},
                     {"inheritVelocity", takesVelocity ? 1.0 : 0.0},
                     {"inheritColor", handler.flag("inherit_colour", false) ? 1.0 : 0.0}},
                    true};
}

std::optional<Reaction> affectorReaction(System& system, Pool& pool, Fields& handler) {
    const auto [other, affector] = system.find(&Pool::affectors, handler.text("force_affector"), pool);
    handler.accept("pre_post");
    if (other == &pool && affector->type == "colour" && !affector->isEnabled &&
        affector->fields.all("time_colour").size() == 1)
        return Reaction{{{"do", "apply"}, {"target", nameForOneUse(*affector)}}, true};
    if (other == &pool && !isAmong(affector->type, "colour scale texturerotator textureanimator geometryrotator align"))
        return Reaction{{{"do", "apply"}, {"target", affector->id}}, true};
    handler.abandon("is skipped, because " + cite(handler.text("force_affector")) +
                    " is no affector of this technique that moves particles or sets one colour");
    return std::nullopt;
}

/// Translates an observer's handlers. A kill comes last, because it would keep the other reactions from happening.
std::vector<Reaction> reactionsOf(System& system, Pool& pool, Component& observer) {
    std::vector<Reaction> reactions;
    bool kills = false;
    for (const Statement* block : observer.fields.all("handler")) {
        Fields handler(*block, system.report);
        const std::string type = convertToLowerCase(block->value(0));
        std::optional<Reaction> reaction;
        if (type == "doenablecomponent") reaction = switchReaction(system, pool, handler);
        else if (type == "doplacementparticle") reaction = placementReaction(system, pool, handler);
        else if (type == "doaffector") reaction = affectorReaction(system, pool, handler);
        else if (type == "dofreeze") reaction = {{{"do", "freeze"}}, true};
        else if (type == "dostopsystem") reaction = {{{"do", "end"}}, false};
        else if (type == "doexpire") kills = true;
        else handler.abandon("is not supported, and is skipped");
        if (reaction) reactions.push_back(*reaction);
        handler.finish();
    }
    if (observer.fields.flag("observe_until_event", false))
        reactions.push_back({{{"do", "disable"}, {"target", observer.id}}, false});
    if (kills) reactions.push_back({{{"do", "kill"}}, true});
    return reactions;
}

std::vector<Condition> particleConditions(System& system, Component& observer) {
    Fields& fields = observer.fields;
    const double interval = fields.number("observe_interval", 0.0);
    if (interval > system.step)
        fields.warn(fields.find("observe_interval"), "is skipped: particles are observed at every step");
    if (observer.type == "onemission") return {{"OnBirth", {}}};
    if (observer.type == "onexpire") return {{"OnDeath", {}}};
    if (observer.type == "oncollision") return {{"OnCollision", {{"once", false}}}};
    if (observer.type == "ontime") {
        const Threshold age(fields, fields.find("on_time"));
        if (age.isBelow()) fields.warn(fields.find("on_time"), "is approximated: it goes off once, at birth");
        return {{"OnAge", {{"seconds", age.isBelow() ? 0.0 : age.value}, {"once", age.way != "greater_than"}}}};
    }
    if (observer.type == "onvelocity") {
        const Threshold speed(fields, fields.find("velocity_threshold"));
        return {
            {"OnSpeed",
             {{"when", speed.isBelow() ? "below" : "above"}, {"speed", speed.value}, {"once", speed.way == "equals"}}}};
    }
    std::vector<Condition> conditions;
    for (int axis = 0; axis < 3 && observer.type == "onposition"; ++axis) {
        const Statement* const statement = fields.find(std::string("position_") + "xyz"[axis]);
        const Threshold place(fields, statement);
        osg::Vec3d along;
        along[axis] = 1.0;
        if (statement)
            conditions.push_back({"OnPosition",
                                  {{"center", system.scaled(along * place.value)},
                                   {"normal", System::upright(place.isBelow() ? -along : along)},
                                   {"once", place.way == "equals"}}});
    }
    if (observer.type != "onposition") fields.abandon("is not supported, and is skipped");
    return conditions;
}

Condition poolCondition(System& system, Component& observer) {
    Fields& fields = observer.fields;
    const double interval = std::max(fields.number("observe_interval", 0.0), system.step);
    if (observer.type == "onclear") return {"OnPool", {}};
    if (observer.type == "onquota") return {"OnPool", {{"state", "full"}}};
    if (observer.type == "onrandom")
        return {"OnTime",
                {{"seconds", interval},
                 {"interval", interval},
                 {"chance", std::clamp(1.0 - fields.number("random_threshold", 0.5), 0.0, 1.0)}}};
    const Threshold threshold(fields, fields.find("count_threshold on_time"));
    if (threshold.isBelow())
        fields.warn(fields.find("count_threshold on_time"), "is approximated: it goes off once, at the start");
    if (observer.type == "oncount")
        return {"OnCount",
                {{"births", threshold.isBelow() ? 1.0 : threshold.value + (threshold.way == "equals" ? 1.0 : 2.0)}}};
    // An observer that starts disabled must repeat, so that it still fires once it is enabled.
    return {"OnTime",
            {{"seconds", threshold.isBelow() ? 0.0 : threshold.value},
             {"interval", observer.isEnabled || threshold.way != "greater_than" ? 0.0 : interval}}};
}

Settings merged(Settings settings, const Settings& more) {
    settings.insert(more.begin(), more.end());
    return settings;
}

/// Whether the reaction can act on the stream. It cannot apply an affector that excludes the stream's emitter.
bool canDo(const Stream& stream, const Reaction& reaction) {
    const EmitterConfig::Modules& modules = stream.config->getModules();
    return reaction.settings.at("do").text != "apply" ||
           std::any_of(modules.begin(), modules.end(), [&](const osg::ref_ptr<Module>& module) {
               return module->getName() == reaction.settings.at("target").text;
           });
}

} // namespace

void addParticleObservers(System& system, Stream& stream) {
    for (Component& observer : stream.pool.observers) {
        const std::vector<Reaction> reactions = reactionsOf(system, stream.pool, observer);
        const bool isGated = watchesPool(observer);
        std::vector<Condition> conditions;
        if (!isGated) conditions = particleConditions(system, observer);
        else if (observer.type == "oncount") conditions.push_back({"OnBirth", {}});
        else conditions.push_back({"OnAge", {{"seconds", 0.0}, {"once", false}}});
        for (const Reaction& reaction : reactions) {
            if (isGated && reaction.needsParticle && !isAmong(observer.type, "ontime oncount")) {
                observer.fields.warn(nullptr, "has a handler that needs a particle, which is skipped");
                continue;
            }
            if ((isGated && !reaction.needsParticle) || !sees(observer, stream) || !canDo(stream, reaction)) continue;
            for (const Condition& condition : conditions) {
                Module& module = *system.addSwitched(stream, observer, condition.type,
                                                     merged(condition.settings, reaction.settings));
                if (isGated) module.setName(gateOf(observer));
                if (isGated) module.set("enabled", false);
            }
        }
    }
}

void addPoolObservers(System& system, Pool& pool) {
    for (Component& observer : pool.observers) {
        Stream* first = nullptr;
        std::string watched;
        for (Stream& stream : system.streams) {
            if (&stream.pool != &pool || (stream.origin == Stream::Origin::Own && stream.source.isTemplate)) continue;
            if (!first) first = &stream;
            if (sees(observer, stream)) watched += stream.config->getName() + ",";
        }
        if (!first) observer.fields.abandon("is skipped, because its technique never has a particle");
        if (!first || !watchesPool(observer)) continue;
        Condition condition = poolCondition(system, observer);
        if (condition.type != "OnTime" && watched.empty()) continue;
        if (condition.type != "OnTime") condition.settings["of"] = watched;
        for (const Reaction& reaction : reactionsOf(system, pool, observer))
            system.addSwitched(*first, observer, condition.type,
                               merged(condition.settings, reaction.needsParticle
                                                              ? Settings{{"do", "enable"}, {"target", gateOf(observer)}}
                                                              : reaction.settings));
    }
}

} // namespace osgParticleLesson::importers
