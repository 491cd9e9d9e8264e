#include "kernel/Events.h"

#include "kernel/ModuleWalk.h"
#include "kernel/Rendering.h"

#include <algorithm>

namespace osgParticleLesson {
namespace {

constexpr const char* frozenName = "frozen";

Float shareOf(Float moment, Float from, Float to) { return clamp((moment - from) / max(to - from, 1e-6), 0.0, 1.0); }

Vec3 velocityAt(const Recorder& recorder, Float moment) {
    const Passage& passage = *recorder.passage;
    return select(passage.impact.happens,
                  select(moment < passage.impact.moment, passage.flight.velocity, recorder.velocity()),
                  mix(passage.flight.velocity, recorder.velocity(), shareOf(moment, passage.start, 1.0)));
}

/// The particle's position at a moment of the step. It is exact for a constant acceleration, and at an impact.
Vec3 positionAt(const Recorder& recorder, Float moment) {
    const Passage& passage = *recorder.passage;
    const Impact& impact = passage.impact;
    const Float share = shareOf(moment, passage.start, 1.0);
    const Vec3 sag = (recorder.velocity() - passage.flight.velocity) *
                     (0.5 * share * (1.0 - share) * recorder.dt * recorder.motion.pace);
    const Vec3 touched = impact.position - anchorOffset(recorder);
    return select(impact.happens,
                  select(moment < impact.moment,
                         mix(passage.flight.position, touched, shareOf(moment, passage.start, impact.moment)),
                         mix(touched, recorder.position(), shareOf(moment, impact.moment, 1.0))),
                  mix(passage.flight.position, recorder.position(), share) - sag);
}

void applyModules(Recorder& recorder, Boolean fires) {
    const EmitterContext& context = recorder.emitter;
    const std::size_t own = recorder.moduleIndex();
    for (const Target& named : findNamed(context.effect, context.index, *context.config.getModules()[own], "target")) {
        const ModuleType& type = typeOf(*context.config.getModules()[*named.module]);
        recorder.enter(*named.module);
        recorder.when(fires, [&] {
            if (type.stage == ModuleInfo::Stage::Init) asAtBirth(recorder, [&] { type.record(recorder); });
            else recorder.ownAttribute(appliedName(*named.module), 0.0F) = 1.0;
        });
    }
}

/// Fills the trigger's `event` output slots, for the back end to carry out a reaction beyond the particle.
void report(Recorder& recorder, const Firing& firing, Boolean fires, bool once) {
    const EmitterContext& context = recorder.emitter;
    const std::vector<std::size_t>& reported = context.wiring.reported[context.index];
    const auto own = std::find_if(reported.begin(), reported.end(), [&](std::size_t trigger) {
        return context.wiring.triggers[trigger].moduleIndex == recorder.moduleIndex();
    });
    if (own == reported.end()) return;
    int slot = static_cast<int>(own - reported.begin()) * context.wiring.eventSlots();
    recorder.passage->outputs.push_back({slot++, fires.index});
    if (context.wiring.triggers[*own].reaction != Reaction::Emit) return;

    const Float births = select(fires, floor(recorder.number("count") + 0.5) * firing.times, 0.0);
    Float earlier;
    if (!once) {
        Float& given = recorder.moduleAttribute("given", 0.0F);
        earlier = given;
        given = select(given > 8e6, 0.0, given) + births;
    }
    const Vec3 offset = recorder.emitterAxes()(recorder.vector("offset"));
    const Vec3 first = positionAt(recorder, firing.moment) + offset;
    const Vec3 last = positionAt(recorder, firing.lastMoment) + offset;
    const Vec3 velocity = velocityAt(recorder, firing.moment) * recorder.number("inheritVelocity");
    const Float tint = recorder.number("inheritColor");
    const Rgba color = known(tint) == 0.0F ? Rgba{1.0, 1.0, 1.0, 1.0} : recordDrawnColor(recorder);
    const Vec3 normal = turnsChildren(*context.wiring.triggers[*own].module) ? recorder.passage->impact.normal : Vec3();
    for (const Float result : {births,
                               earlier,
                               firing.moment,
                               firing.lastMoment,
                               first.x,
                               first.y,
                               first.z,
                               last.x,
                               last.y,
                               last.z,
                               velocity.x,
                               velocity.y,
                               velocity.z,
                               mix(1.0, color.r, tint),
                               mix(1.0, color.g, tint),
                               mix(1.0, color.b, tint),
                               mix(1.0, color.a, tint),
                               normal.x,
                               normal.y,
                               normal.z})
        recorder.passage->outputs.push_back({slot++, result.index});
    for (const std::string& name : context.wiring.inherited)
        recorder.passage->outputs.push_back(
            {slot++, (context.scope.values.count(name) > 0 ? recorder.ownValue(name) : Float()).index});
}

} // namespace

void recordFiring(Recorder& recorder, const Firing& firing, bool once) {
    Passage& passage = *recorder.passage;
    const Reaction reaction = reactionOf(*recorder.emitter.config.getModules()[recorder.moduleIndex()]);
    Boolean fires = recorder.isOn & firing.happens & (firing.moment <= passage.death);
    if (once && reaction != Reaction::Kill) {
        Float& hasFired = recorder.moduleAttribute("fired", 0.0F);
        fires = fires & (hasFired < 0.5);
        hasFired = select(fires, 1.0, hasFired);
    }

    if (reaction == Reaction::Kill) {
        recorder.dies = recorder.dies | fires;
        passage.death = select(fires, firing.moment, passage.death);
    } else if (reaction == Reaction::Freeze) {
        recorder.setPosition(select(fires, positionAt(recorder, firing.moment), recorder.position()));
        recorder.setVelocity(select(fires, Vec3(), recorder.velocity()));
        Float& isFrozen = recorder.ownAttribute(frozenName, 0.0F);
        isFrozen = select(fires, 1.0, isFrozen);
    } else if (reaction == Reaction::Apply) {
        applyModules(recorder, fires);
    } else {
        report(recorder, firing, fires, once);
    }
}

void recordFreeze(Recorder& recorder, const Vec3& before) {
    const Float* const isFrozen = recorder.findAttribute(frozenName);
    if (!isFrozen) return;
    recorder.setPosition(select(*isFrozen > 0.5, before, recorder.position()));
    recorder.setVelocity(select(*isFrozen > 0.5, Vec3(), recorder.velocity()));
}

} // namespace osgParticleLesson
