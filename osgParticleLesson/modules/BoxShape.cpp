#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

/// Moves a point of the cube from -1/2 to 1/2 onto a face, chosen by the faces' areas in a box of that size.
Vec3 ontoFace(Recorder& particle, const Vec3& inside, const Vec3& size) {
    const Float acrossX = size.y * size.z;
    const Float acrossY = size.x * size.z;
    const Float pick = particle.random() * (acrossX + acrossY + size.x * size.y);
    const Float side = select(particle.random() < 0.5, -0.5, 0.5);
    const Boolean onX = pick < acrossX;
    const Boolean onZ = pick >= acrossX + acrossY;
    return {select(onX, side, inside.x), select(onX | onZ, inside.y, side), select(onZ, side, inside.z)};
}

} // namespace

ModuleType describeBoxShape() {
    return outlined(
        outlineBox,
        setting(Quantity::Position,
                {"BoxShape",
                 Stage::Init,
                 "Spreads births evenly in a box.",
                 {centerProperty(), leading(vector("size", {1, 1, 1}, distance, "The full lengths along X, Y and Z.")),
                  fillProperty()},
                 [](Recorder& particle) {
                     const Vec3 size = particle.vector("size");
                     Vec3 point{particle.random() - 0.5, particle.random() - 0.5, particle.random() - 0.5};
                     if (particle.chosen("fill", "shell")) point = ontoFace(particle, point, size);
                     particle.setPosition(particle.vector("center") +
                                          Vec3{point.x * size.x, point.y * size.y, point.z * size.z});
                 }}));
}

} // namespace osgParticleLesson::modules
