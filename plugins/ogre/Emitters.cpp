#include "ogre/System.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace osgParticleLesson::importers {

// How an emitter's particles start, and when.

namespace {

/// An Ogre attribute whose plain form sets both ends, and whose `_min` and `_max` forms set one each.
Scalar rangeOf(Fields& fields, const std::string& keyword, double otherwise) {
    std::array<double, 2> ends{otherwise, otherwise};
    for (const Statement* statement :
         fields.all(keyword + " " + keyword + "_min " + keyword + "_max " + keyword + "_range")) {
        const std::size_t count = statement->keyword == keyword + "_range" ? 2 : 1;
        const std::vector<double> numbers = fields.numbersOf(statement, count, count);
        if (!numbers.empty() && statement->keyword != keyword + "_max") ends[0] = numbers.front();
        if (!numbers.empty() && statement->keyword != keyword + "_min") ends[1] = numbers.back();
    }
    // Whether an emitter ever stops, or starts again, depends on the upper end alone.
    return ends[1] == 0.0 && isAmong(keyword, "duration repeat_delay") ? 0.0 : between(ends[0], ends[1]);
}

/// In either language.
Scalar drawnValue(System& system, Component& emitter, const std::string& keyword, double inOgre, double inUniverse) {
    const Statement* const plain = emitter.fields.find(keyword);
    if (plain && plain->isBlock) return system.dynamic(emitter, keyword, inUniverse).atBirth();
    return rangeOf(emitter.fields, keyword, system.isOgre() ? inOgre : inUniverse);
}

/// Ogre shows a particle in every frame that its life touches, which matters if that is short.
Scalar inWholeFrames(const Scalar& life, double step) {
    if (life.source == Scalar::Source::Curve || meanOf(life) >= 1.0) return life;
    if (life.isConstant()) return (std::floor(life.low / step + 1e-6) + 1.0) * step;
    return between(std::max(life.low + step / 2.0, step), std::max(life.high + step / 2.0, step));
}

Value birthColor(Fields& fields) {
    const osg::Vec4d white(1, 1, 1, 1);
    if (fields.find("start_colour_range end_colour_range")) {
        fields.accept("colour");
        return colorBetween(fields.color("start_colour_range", {0, 0, 0, 1}), fields.color("end_colour_range", white));
    }
    return colorBetween(fields.color("colour colour_range_start", white),
                        fields.color("colour colour_range_end", white));
}

void addSize(System& system, Stream& stream) {
    Fields& defaults = stream.pool.own.fields;
    const auto sideOf = [&](const std::string& side, double scale) {
        const double usual =
            defaults.number("particle_" + side + " default_particle_" + side, system.isOgre() ? 100.0 : 50.0);
        const Scalar own = system.dynamic(stream.source, "particle_" + side, 0.0).atBirth();
        const Dynamic all = system.dynamic(stream.source, "all_particle_dimensions", 0.0);
        return times(all.isGiven() ? all.atBirth() : own == Scalar() ? usual : own, std::abs(scale));
    };
    stream.width = sideOf("width", system.scale.x());
    stream.height = sideOf("height", system.scale.y());
    stream.depth = sideOf("depth", system.scale.z());
    const bool isSquare = stream.width == stream.height &&
                          (stream.width.isConstant() || stream.source.fields.find("all_particle_dimensions"));
    if (stream.carries.empty())
        system.add(stream, stream.source, "Size",
                   {{"width", stream.width}, {"height", isSquare ? Scalar() : stream.height}});
}

void addVelocity(System& system, Stream& stream) {
    Component& emitter = stream.source;
    Fields& fields = emitter.fields;
    const osg::Vec3d usual = !system.isOgre()          ? osg::Vec3d(0, 1, 0)
                             : emitter.type == "point" ? osg::Vec3d(1, 0, 0)
                                                       : osg::Vec3d(0, 0, 1);
    const osg::Vec3d direction = System::upright(fields.vector("direction", usual));
    const Dynamic angle = system.dynamic(emitter, "angle", system.dialect == Dialect::Universe ? 20.0 : 0.0);
    const std::vector<double> reference = fields.numbersOf(fields.find("direction_position_reference"), 3, 4);
    const bool isAutomatic = fields.flag("auto_direction", false);
    const osg::Vec3d center = stream.origin == Stream::Origin::Own
                                  ? system.scaled(stream.pool.position + fields.vector("position"))
                                  : osg::Vec3d();
    // A particle at rest keeps a trace of its direction, for a Jet to start it along.
    const Scalar speed = stream.speed == Scalar() && !system.isOgre() ? Scalar(1e-7) : stream.speed;
    const Scalar tilt = angle.isFixed() && !system.isOgre() ? between(0.0, angle.atBirth().low) : angle.atBirth();
    const Scalar anyTurn = between(0.0, 360.0);

    bool isAimed = true;
    if (reference.size() == 3 || (reference.size() == 4 && reference[3] != 0.0))
        system.add(stream, emitter, "RadialVelocity",
                   {{"center", System::upright({reference[0], reference[1], reference[2]})}});
    else if (isAutomatic && isAmong(emitter.type, "circle spheresurface"))
        system.add(stream, emitter, "RadialVelocity", {{"center", center}});
    else if (isAutomatic && emitter.type == "line")
        system.add(stream, emitter, "PolarVelocity",
                   {{"axis", system.scaled(fields.vector("end"))}, {"turn", anyTurn}});
    else isAimed = false;
    if (isAutomatic && !isAimed)
        fields.skip("auto_direction", "is not supported for this emitter, which keeps its direction");
    if ((!isAimed && direction.length2() == 0.0) || speed == Scalar()) return;
    if (!isAimed && !system.isOgre()) {
        system.add(stream, emitter, "PolarVelocity",
                   {{"axis", direction}, {"speed", speed}, {"tilt", tilt}, {"turn", anyTurn}});
        return;
    }
    Scalar within = tilt;
    for (double* end : {&within.low, &within.high}) *end = std::min(std::abs(*end), 180.0);
    if (within.source == Scalar::Source::Random) within = between(within.low, within.high);
    system.add(stream, emitter, "ConeVelocity",
               {{"axis", isAimed ? osg::Vec3d(0, 0, 1) : direction},
                {"around", isAimed ? "velocity" : "axis"},
                {"angle", within},
                {"fill", system.isOgre() ? "volume" : "shell"},
                {"speed", speed}});
}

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

    /// The births in that many seconds, on average.
    double birthsWithin(double seconds) const {
        const double running = isBurst ? 1.0 : highest(duration) > 0.0 ? meanOf(duration) : seconds;
        if (repeats) return meanOf(rate) * running * seconds / (meanOf(pause) + (isBurst ? 0.0 : running));
        return meanOf(rate) * (isBurst ? 1.0 : std::min(running, seconds));
    }

    /// One that is not enabled counts its repeat_delay down, and then starts by itself.
    bool startsPaused(const Component& emitter) const { return !emitter.isEnabled && highest(pause) > 0.0; }

    /// For a module that cannot repeat an oscillation.
    Scalar steadyRate() const { return dynamicRate.period() > 0.0 ? dynamicRate.atBirth() : rate; }

    Dynamic dynamicRate;
    Scalar duration, pause, rate;
    bool isBurst = false;
    bool repeats = false;
};

/// Some shapes have only so many places, and then stop.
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

/// Whether nothing bends or speeds up its particles. A vortex round their own line does neither.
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
        // Ogre's copies start with a pause, and are reused with their timers running. In a full pool those never rest.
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

void addStart(System& system, Stream& stream) {
    Component& emitter = stream.source;
    stream.life = drawnValue(system, emitter, "time_to_live", 5.0, 3.0);
    if (system.isOgre()) stream.life = inWholeFrames(stream.life, system.step);
    stream.speed = drawnValue(system, emitter, "velocity", 1.0, 100.0);
    stream.mass = system.dynamic(emitter, "mass", 1.0).atBirth();
    system.add(stream, emitter, "Lifetime", {{"seconds", stream.life}});
    addShape(system, stream);
    if (emitter.type == "slave") emitter.fields.accept("angle direction");
    else addVelocity(system, stream);
    addSize(system, stream);
    if (const Value color = birthColor(emitter.fields); stream.carries.empty() && color != osg::Vec4d(1, 1, 1, 1))
        system.add(stream, emitter, "Color", {{"color", color}});
    if (system.pace != 1.0) system.add(stream, emitter, "Motion", {{"pace", system.pace}});
    emitter.fields.skip("camera_dependency");
}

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
