#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

void outlineConeVelocity(Outliner& pen) {
    const double angle = osg::DegreesToRadians(pen.number("angle"));
    pen.addTube(0.0, 0.0, pen.reach * std::sin(angle), pen.reach * std::cos(angle));
    pen.addNumber("angle", 0, pen.at(pen.reach * std::sin(angle), 0.0, pen.reach * std::cos(angle)),
                  [side = pen.side(), axis = pen.axis()](const osg::Vec3d& moved) {
                      return osg::RadiansToDegrees(std::atan2(std::abs(moved * side), moved * axis));
                  });
}

} // namespace

ModuleType describeConeVelocity() {
    return outlined(
        outlineConeVelocity,
        setting(Quantity::Velocity,
                {"ConeVelocity",
                 Stage::Init,
                 "Gives a velocity that is tilted from an axis, in any direction.",
                 {vector("axis", {0, 0, 1}, {}, "The cone's axis, of any length."),
                  rare(choice("around", {"axis", "velocity"},
                              "Whether the cone is centred on 'axis', or on earlier modules' velocity.")),
                  leading(number("angle", 30.0, {0.0, 180.0, "degrees"}, "The cone's half angle.")),
                  choice("fill", {"volume", "shell"}, "Whether directions fill the cone evenly, or lie on its side."),
                  leading(number("speed", 1.0, velocity, "The speed at birth.")), combineProperty()},
                 [](Recorder& particle) {
                     const Float tilt = particle.number("angle") * (1.0 / degreesPerTurn);
                     const Float turn = particle.random();
                     Float along = cosTurns(tilt);
                     Float across = sinTurns(tilt);
                     if (particle.chosen("fill", "volume")) {
                         // The half-angle form keeps narrow cones precise, where 1 - cos would cancel to 0.
                         const Float half = sinTurns(tilt * 0.5);
                         const Float drop = 2.0 * half * half * particle.random();
                         along = 1.0 - drop;
                         across = sqrt(max(drop * (2.0 - drop), 0.0));
                     }
                     const Vec3 direction =
                         axesAround(particle.chosen("around", "axis") ? particle.vector("axis") : particle.velocity())(
                             {across * cosTurns(turn), across * sinTurns(turn), along});
                     combineVelocity(particle, direction * particle.number("speed"));
                 }}));
}

} // namespace osgParticleLesson::modules
