#include "osgparticle/Conversion.h"

#include <osgParticle/BoxPlacer>
#include <osgParticle/CompositePlacer>
#include <osgParticle/ConstantRateCounter>
#include <osgParticle/MultiSegmentPlacer>
#include <osgParticle/SectorPlacer>
#include <osgParticle/SegmentPlacer>

#include <algorithm>
#include <cmath>

namespace osgParticleLesson::importers {

// An emitter's counter, placer and shooter.

namespace {

using namespace osgParticle;

Scalar inDegrees(const rangef& radians) {
    return between(osg::RadiansToDegrees(static_cast<double>(radians.minimum)),
                   osg::RadiansToDegrees(static_cast<double>(radians.maximum)));
}

double birthsPerSecond(const Counter* counter) {
    if (const auto* random = exactly<RandomRateCounter>(counter))
        return (random->getRateRange().minimum + random->getRateRange().maximum) / 2.0;
    if (const auto* constant = exactly<ConstantRateCounter>(counter))
        return std::max(constant->getNumberOfParticlesPerSecondToCreate(),
                        60.0 * constant->getMinimumNumberOfParticlesToCreate());
    refuse(counter, "counter");
}

void convertCounter(Conversion& conversion) {
    const ModularEmitter& emitter = conversion.emitter;
    const double rate = birthsPerSecond(emitter.getCounter());
    // osgParticle removes a particle a frame after its time.
    const double life = conversion.particle.getLifeTime() > 0.0 ? conversion.particle.getLifeTime() + 0.016 : endless;
    const double reset = emitter.getResetTime();
    double duration = emitter.isEndless() ? endless : emitter.getLifeTime();
    if (reset > 0.0) duration = std::min(duration, reset - emitter.getStartTime());
    Settings settings{{"perSecond", rate},
                      {"delay", emitter.getStartTime() + delayOfFirstBirth(rate)},
                      {"duration", duration < endless ? std::max(duration, 0.0) : 0.0},
                      {"enabled", emitter.isEnabled() && duration > 0.0}};
    if (reset > 0.0) settings.insert({{"cycles", 0}, {"pause", reset - duration}});
    conversion.add("Rate", settings);
    conversion.add("Lifetime", {{"seconds", life}});

    double alive = rate * (reset > 0.0 ? life : std::min(life, duration));
    const double perMeter =
        emitter.getNumParticlesToCreateMovementCompensationRatio() / conversion.particle.getSizeRange().minimum;
    if (!conversion.isLocal && perMeter > 0.0 && std::isfinite(perMeter)) {
        constexpr double topSpeed = 1000.0;
        alive += perMeter * topSpeed * life;
        conversion.add("Distance", {{"perMeter", perMeter}, {"enabled", settings["enabled"]}});
        if (settings["enabled"].toFlag())
            conversion.schedule(conversion.config.getModules().size() - 1, emitter, "on the way");
    }
    conversion.set({{"capacity", std::clamp(std::ceil(alive + rate / 30.0 + 1.0), 1.0, largestCapacity)}});
}

/// Emits from a thin strip along each segment. The strips are equally wide, so births are spread by length.
void convertPolyline(Conversion& conversion, const MultiSegmentPlacer& placer) {
    osg::BoundingBox box;
    for (int index = 0; index < placer.numVertices(); ++index) box.expandBy(placer.getVertex(index));
    std::vector<osg::Vec3> corners;
    for (int index = 1; index < placer.numVertices(); ++index) {
        const osg::Vec3& from = placer.getVertex(index - 1);
        const osg::Vec3& to = placer.getVertex(index);
        osg::Vec3 side =
            (to - from) ^ (std::abs((to - from).x()) < 0.9F * (to - from).length() ? osg::X_AXIS : osg::Y_AXIS);
        if (side.normalize() == 0.0F) continue;
        side *= 1e-4F * (box.radius() + 0.1F * box.center().length());
        corners.insert(corners.end(), {from, to, to + side, from, to + side, from + side});
    }
    if (box.valid()) conversion.start = box.center();
    if (!corners.empty()) conversion.add("MeshShape", {{"mesh", trianglesOf(corners).get()}});
    else if (box.valid()) conversion.add("PointShape", {{"center", osg::Vec3d(box.center())}});
}

void convertPlacer(Conversion& conversion, const Placer* placer, int depth) {
    constexpr int deepest = 64;

    if (const auto* point = exactly<PointPlacer>(placer)) {
        conversion.add("PointShape", {{"center", osg::Vec3d(point->getCenter())}});
        conversion.start = point->getCenter();
    } else if (const auto* box = exactly<BoxPlacer>(placer)) {
        const osg::Vec3d low(box->getXRange().minimum, box->getYRange().minimum, box->getZRange().minimum);
        const osg::Vec3d size =
            osg::Vec3d(box->getXRange().maximum, box->getYRange().maximum, box->getZRange().maximum) - low;
        conversion.add("BoxShape", {{"center", low + size / 2.0 + box->getCenter()},
                                    {"size", osg::Vec3d(std::abs(size.x()), std::abs(size.y()), std::abs(size.z()))}});
        conversion.start = low + size / 2.0 + box->getCenter();
    } else if (const auto* sector = exactly<SectorPlacer>(placer)) {
        const rangef& radius = sector->getRadiusRange();
        conversion.add("PolarShape", {{"center", osg::Vec3d(sector->getCenter())},
                                      {"radius", radius.minimum},
                                      {"radiusSpread", radius.maximum - radius.minimum},
                                      {"turn", inDegrees(sector->getPhiRange())}});
        conversion.start = sector->getCenter();
    } else if (const auto* segment = exactly<SegmentPlacer>(placer)) {
        conversion.add("LineShape",
                       {{"from", osg::Vec3d(segment->getVertexA())}, {"to", osg::Vec3d(segment->getVertexB())}});
        conversion.start = segment->getControlPosition();
    } else if (const auto* polyline = exactly<MultiSegmentPlacer>(placer)) {
        convertPolyline(conversion, *polyline);
    } else if (const auto* composite = exactly<CompositePlacer>(placer); composite && depth < deepest) {
        if (composite->getNumPlacers() > 1)
            conversion.warn("only the last placer of its CompositePlacer is used, since in osgParticle that one "
                            "overrules the others");
        if (composite->getNumPlacers() > 0)
            convertPlacer(conversion, composite->getPlacer(composite->getNumPlacers() - 1), depth + 1);
    } else {
        refuse(placer, "placer");
    }
}

void convertShooter(Conversion& conversion) {
    const auto* shooter = exactly<RadialShooter>(conversion.emitter.getShooter());
    if (!shooter) refuse(conversion.emitter.getShooter(), "shooter");
    conversion.add("PolarVelocity", {{"speed", between(shooter->getInitialSpeedRange().minimum,
                                                       shooter->getInitialSpeedRange().maximum)},
                                     {"tilt", inDegrees(shooter->getThetaRange())},
                                     {"turn", inDegrees(shooter->getPhiRange())}});
    const rangev3& spin = shooter->getInitialRotationalSpeedRange();
    const osg::Vec3& angle = conversion.particle.getAngle();
    for (const osg::Vec3& turn : {spin.minimum, spin.maximum, angle})
        if (turn.x() != 0.0F || turn.y() != 0.0F)
            conversion.warn("its particles turn only in their own plane, and not round X or Y");

    if (spin.minimum.z() != 0.0F || spin.maximum.z() != 0.0F || angle.z() != 0.0F)
        conversion.add("Spin", {{"angle", inDegrees({angle.z(), angle.z()})},
                                {"speed", inDegrees({spin.minimum.z(), spin.maximum.z()})}});
}

} // namespace

void convertEmitter(Conversion& conversion) {
    convertCounter(conversion);
    convertPlacer(conversion, conversion.emitter.getPlacer(), 0);
    convertShooter(conversion);
}

} // namespace osgParticleLesson::importers
