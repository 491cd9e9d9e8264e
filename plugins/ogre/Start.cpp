#include "ogre/System.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace osgParticleLesson::importers {

// The lifetime, velocity, size and colour with which an emitter's particles start.

namespace {

/// Reads an Ogre range. The plain keyword sets both ends, and its `_min` and `_max` forms set one each.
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

/// Rounds a lifetime under a second up to whole frames, because Ogre shows a particle in every frame that its life
/// overlaps.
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
    // A particle at rest gets a tiny speed, so that a Jet has a direction to accelerate it in.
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

} // namespace

Scalar drawnValue(System& system, Component& emitter, const std::string& keyword, double inOgre, double inUniverse) {
    const Statement* const plain = emitter.fields.find(keyword);
    if (plain && plain->isBlock) return system.dynamic(emitter, keyword, inUniverse).atBirth();
    return rangeOf(emitter.fields, keyword, system.isOgre() ? inOgre : inUniverse);
}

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

} // namespace osgParticleLesson::importers
