#include "modules/Triggering.h"

namespace osgParticleLesson::modules {
namespace {

/// The seconds up to `age` for which the trigger has been running, without its delay and its pauses.
Float runningTime(Recorder& particle, Float age) {
    const Float since = max(age - particle.number("delay"), 0.0);
    const Float running = particle.number("duration");
    if (known(running) == 0.0F) return since;
    const Float period = select(particle.number("pause") > 0.0, running + particle.number("pause"), 2.0 * large);
    const Float cycles = floor(since / period);
    return select(running > 0.0, cycles * running + min(since - cycles * period, running), since);
}

void recordOnTheWay(Recorder& particle) {
    const Passage& passage = *particle.passage;
    const Float lived = (passage.death - passage.start) * particle.emitter.step;
    const Float ageBefore = (particle.chosen("clock", "age") ? particle.age : particle.time) - particle.dt;
    const Float running = runningTime(particle, ageBefore + lived) - runningTime(particle, ageBefore);
    const Float speed = length(particle.position() - passage.flight.position) / max(particle.dt, 1e-9);
    const Float gained = running * (particle.number("perSecond") + particle.number("perMeter") * speed);

    Float& owed = particle.moduleAttribute("owed", 0.5F);
    const Float before = owed;
    const Float times = floor(before + gained);
    owed = before + gained - times;
    const auto momentOf = [&](Float firing) {
        return min(mix(passage.start, passage.death, (firing - before) / max(gained, 1e-9)), passage.death);
    };
    recordFiring(particle, {times > 0.5, momentOf(1.0), times, momentOf(times)}, false);
}

} // namespace

ModuleType describeOnTheWay() {
    return describeTrigger(
        "OnTheWay", "Fires at even intervals along a particle's path, any number of times in a step.",
        {number("perSecond", 10.0, {0.0, 1e6, "1/s"}, "The firings per second for each particle."),
         number("perMeter", 0.0, {0.0, 1e6, "1/m"}, "The further firings for each metre travelled."),
         number("delay", 0.0, duration, "When it starts to fire."),
         number("duration", 0.0, duration, "How long each run lasts; 0 means no end."),
         number("pause", 0.0, duration, "The time between runs; 0 means a single run."),
         choice("clock", {"age", "effect"}, "Whether times count from the particle's birth, or the effect's start.")},
        recordOnTheWay);
}

} // namespace osgParticleLesson::modules
