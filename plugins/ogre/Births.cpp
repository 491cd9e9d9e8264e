#include "ogre/System.h"

#include <algorithm>
#include <cmath>

namespace osgParticleLesson::importers {

// When an emitter's particles are born.
namespace {

/// When an emitter emits.
struct Timing {
    Timing(System& system, Component& emitter)
        : dynamicRate(system.dynamic(emitter, "emission_rate", 10.0)),
          duration(drawnValue(system, emitter, "duration", 0.0, 0.0)),
          pause(drawnValue(system, emitter, "repeat_delay", 0.0, 0.0)) {
        for (Scalar* time : {&duration, &pause})
            if (time->source == Scalar::Source::Curve) {
                *time = meanOf(*time);
                emitter.fields.warn(nullptr, "is approximated: its duration and repeat_delay take their mean values");
            }
        rate = dynamicRate.period() > 0.0 ? dynamicRate.onePeriod() : dynamicRate.overTime();
        for (osg::Vec2d& point : rate.points) point.y() = std::max(point.y(), 0.0);
        isBurst = emitter.fields.flag("force_emission", false) || highest(duration) < 0.0;
        if (isBurst) rate = std::floor(rate.points.empty() ? rate.low : rate.points[0].y());
        repeats = highest(pause) > 0.0 && highest(duration) != 0.0 && (system.isOgre() || !isBurst);
    }

    static double highest(const Scalar& number) { return number.isConstant() ? number.low : number.high; }

    /// Returns the mean number of births in that many seconds.
    double birthsWithin(double seconds) const {
        const double running = isBurst ? 1.0 : highest(duration) > 0.0 ? meanOf(duration) : seconds;
        if (repeats) return meanOf(rate) * running * seconds / (meanOf(pause) + (isBurst ? 0.0 : running));
        return meanOf(rate) * (isBurst ? 1.0 : std::min(running, seconds));
    }

    /// A disabled emitter with a repeat_delay waits for that long, and then starts by itself.
    bool startsPaused(const Component& emitter) const { return !emitter.isEnabled && highest(pause) > 0.0; }

    /// Returns the rate for a module that cannot repeat one period of a wave.
    Scalar steadyRate() const { return dynamicRate.period() > 0.0 ? dynamicRate.atBirth() : rate; }

    Dynamic dynamicRate;
    Scalar duration, pause, rate;
    bool isBurst = false;
    bool repeats = false;
};

/// Ends the births after the last vertex of a shape that emits from each of its vertices in turn.
void endWithTheShape(Stream& stream, Timing& timing) {
    for (const osg::ref_ptr<Module>& module : stream.config->getModules()) {
        if (module->getType() != "VertexShape" || module->get("pick").text != "cycle" || !module->get("mesh").geometry)
            continue;
        const double places = module->get("mesh").geometry->getVertexArray()->getNumElements();
        if (timing.isBurst) timing.rate = std::min(timing.rate.low, places);
        else if (meanOf(timing.rate) > 0.0 && timing.birthsWithin(endless) > places)
            timing.duration = places / meanOf(timing.rate);
        timing.repeats = false;
    }
}

void addOwnBirths(System& system, Stream& stream, const Timing& timing) {
    Component emitter = stream.source;
    const bool startsPaused = timing.startsPaused(emitter);
    emitter.isEnabled = (emitter.isEnabled || startsPaused) && stream.pool.own.isEnabled;
    const double wait = startsPaused && !timing.repeats ? meanOf(timing.pause) : 0.0;
    if (timing.isBurst && (!timing.repeats || timing.pause.isConstant())) {
        system.addSwitched(stream, emitter, "Burst",
                           timing.repeats ? Settings{{"count", timing.rate}, {"cycles", 0}, {"interval", timing.pause}}
                                          : Settings{{"count", timing.rate}, {"time", wait}});
        return;
    }
    const Scalar duration = timing.isBurst ? system.step : timing.duration;
    Settings settings{{"perSecond", times(timing.rate, timing.isBurst ? 1.0 / system.step : 1.0)},
                      {"duration", std::max(duration.low, 0.0)},
                      {"durationSpread", Timing::highest(duration) - std::max(duration.low, 0.0)}};
    if (timing.repeats)
        settings.insert({{"cycles", 0},
                         {"pause", timing.pause.low},
                         {"pauseSpread", Timing::highest(timing.pause) - timing.pause.low}});
    // Ogre rounds each run and each pause up to whole frames.
    if (timing.repeats && system.isOgre()) settings["pause"] = timing.pause.low + (timing.isBurst ? 0.0 : system.step);
    settings["delay"] = wait + (!timing.isBurst && timing.rate.isConstant() ? delayOfFirstBirth(timing.rate.low) : 0.0);
    settings["startsPaused"] = startsPaused && timing.repeats;
    if (timing.dynamicRate.period() > 0.0 && duration == Scalar()) {
        settings["duration"] = timing.dynamicRate.period();
        settings["cycles"] = 0;
    } else if (!timing.isBurst && !timing.rate.isConstant()) {
        settings["perSecond"] = timing.steadyRate();
        if (timing.repeats)
            emitter.fields.warn(nullptr, "is approximated: its emission_rate starts again with each run");
    }
    system.addSwitched(stream, emitter, "Rate", settings);
}

/// Whether no module turns or accelerates the stream's particles. A vortex about their line of flight does neither.
bool fliesStraight(const Stream& stream) {
    std::optional<osg::Vec3d> line;
    for (const osg::ref_ptr<Module>& module : stream.config->getModules()) {
        if (module->getType() == "PolarVelocity" && module->get("tilt") == 0.0) line = module->get("axis").toVector();
        const bool acts = module->getInfo()->stage == ModuleInfo::Stage::Update && !module->findProperty("do");
        if (acts &&
            !(module->getType() == "Orbit" && line && (*line ^ module->get("axis").toVector()).length2() == 0.0))
            return false;
    }
    return true;
}

void addCarriedBirths(System& system, Stream& stream, Stream& carrier, const Timing& timing) {
    Component& emitter = stream.source;
    Settings settings{{"do", "emit"}, {"target", stream.config->getName()}};
    if (timing.isBurst) settings["count"] = timing.rate;
    if (emitter.fields.flag("keep_local", false)) {
        settings["inheritVelocity"] = 1.0;
        if (!fliesStraight(carrier))
            emitter.fields.skip(
                "keep_local", "is approximated: particles take their emitter's velocity, and do not follow its turns");
    }
    if (timing.isBurst && !timing.repeats) {
        system.addSwitched(carrier, emitter, "OnBirth", settings);
        return;
    }
    settings["perSecond"] = timing.isBurst ? 1.0 / system.step : timing.steadyRate();
    settings["duration"] = timing.isBurst ? system.step : timing.duration;
    if (timing.repeats) settings["pause"] = timing.pause;
    if (timing.repeats && system.isOgre()) {
        // Ogre's emitted emitters start with a pause, and keep their timers when they are reused. In a full pool they
        // are reused at once, so their timers follow the effect's clock.
        settings["delay"] = settings["pause"] =
            between(timing.pause.low + system.step, Timing::highest(timing.pause) + system.step);
        if (carrier.demand >= quotaOf(system, carrier.pool, "emitter")) settings["clock"] = "effect";
        else
            emitter.fields.warn(
                nullptr,
                "is approximated: each copy starts its repeat_delay anew, where Ogre reuses copies with their timers");
    }
    const bool startsPaused = timing.startsPaused(emitter);
    if (startsPaused) settings["delay"] = timing.pause;
    system.addSwitched(carrier, emitter, "OnTheWay", settings)->set("enabled", emitter.isEnabled || startsPaused);
}

void addSlaveBirths(System& system, Stream& stream) {
    Fields& fields = stream.source.fields;
    const std::string technique = fields.text("master_technique_name");
    const auto isMasters = [&](const Pool& pool) { return pool.own.name == technique; };
    const auto pool = std::find_if(system.pools.begin(), system.pools.end(), isMasters);
    const auto [masterPool, master] = system.find(&Pool::emitters, fields.text("master_emitter_name"),
                                                  pool == system.pools.end() ? stream.pool : *pool);
    if (!master) return fields.warn(nullptr, "emits nothing, because its master is not there");
    Stream& placed = system.streamOf(stream.pool, stream.source, Stream::Origin::Placed);
    system.addSwitched(
        system.streamOf(*masterPool, *master, master->isTemplate ? Stream::Origin::Carried : Stream::Origin::Own),
        stream.source, "OnBirth", {{"do", "emit"}, {"target", placed.config->getName()}, {"inheritVelocity", 1.0}});
    fields.warn(
        nullptr,
        "is approximated: each particle starts with its master's place and velocity, and then goes its own way");
}

} // namespace

void addBirths(System& system, Stream& stream, Stream* carrier) {
    Timing timing(system, stream.source);
    endWithTheShape(stream, timing);
    if ((!carrier && stream.source.isTemplate) || stream.source.type == "unknown") return;
    if (stream.source.type == "slave") return addSlaveBirths(system, stream);
    if (timing.rate == Scalar()) return;
    const double life = meanOf(stream.life);
    if (carrier) {
        const double carried = std::max(meanOf(carrier->life), system.step);
        stream.demand += carrier->demand * timing.birthsWithin(carried) * life / carried;
        addCarriedBirths(system, stream, *carrier, timing);
    } else {
        stream.demand = timing.birthsWithin(life);
        addOwnBirths(system, stream, timing);
    }
}

} // namespace osgParticleLesson::importers
