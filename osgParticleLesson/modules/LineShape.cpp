#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

void outlineLineShape(Outliner& pen) {
    pen.outline.lines.push_back({pen.vector("from"), pen.vector("to")});
    for (const char* property : {"from", "to"}) pen.addPoint(property, {}, 1.0);
}

} // namespace

ModuleType describeLineShape() {
    return outlined(outlineLineShape,
                    setting(Quantity::Position,
                            {"LineShape",
                             Stage::Init,
                             "Spreads births evenly along a line.",
                             {vector("from", {-1, 0, 0}, coordinate, "The start, in the emitter's coordinates."),
                              vector("to", {1, 0, 0}, coordinate, "The end, in the emitter's coordinates.")},
                             [](Recorder& particle) {
                                 particle.setPosition(
                                     mix(particle.vector("from"), particle.vector("to"), particle.random()));
                             }}));
}

} // namespace osgParticleLesson::modules
