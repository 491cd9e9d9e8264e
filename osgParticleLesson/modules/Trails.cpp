#include "base/Text.h"
#include "modules/Describe.h"

#include <cmath>
#include <utility>

namespace osgParticleLesson::modules {
namespace {

int pointCount(const Recorder& particle) { return static_cast<int>(particle.value("points").toNumber()); }

double stepsPerPoint(const Recorder& particle) {
    return std::max(
        std::round(particle.value("seconds").toNumber() / ((pointCount(particle) - 1) * particle.emitter.step)), 1.0);
}

/// The attributes that hold the trail: three for each point, newest first. They are declared together, so their columns
/// are consecutive.
std::vector<Float*> history(Recorder& particle) {
    std::vector<Float*> words(3 * static_cast<std::size_t>(pointCount(particle)));
    for (std::size_t word = 0; word < words.size(); ++word)
        words[word] = &particle.moduleAttribute("trail" + std::to_string(word) + "of", 0.0F);
    return words;
}

void startTrail(Recorder& particle) {
    const std::vector<Float*> words = history(particle);
    for (std::size_t word = 0; word < words.size(); ++word)
        *words[word] = particle.attributes[attribute::Position + word % 3];
}

void extendTrail(Recorder& particle) {
    const std::vector<Float*> words = history(particle);
    Float& waited = particle.moduleAttribute("waited", 0.0F);
    const Boolean isDue = waited + 1.5 > stepsPerPoint(particle);
    waited = select(isDue, 0.0, waited + 1.0);
    for (std::size_t word = words.size(); word-- > 0;)
        *words[word] =
            select(isDue, word < 3 ? particle.attributes[attribute::Position + word] : *words[word - 3], *words[word]);
}

void recordTrails(Recorder& particle) {
    Look& look = particle.emitter.look;
    look.setShape(Look::Primitive::Trail, Look::mitreRadius);
    layStrip(particle);
    look.trailPoints = pointCount(particle);
    look.trailSeconds = stepsPerPoint(particle) * look.trailPoints * particle.emitter.step;
    look.firstTrailAttribute =
        indexOfName(particle.emitter.layout.attributes, "trail0of" + std::to_string(particle.moduleIndex()));

    const Float phase = (particle.moduleAttribute("waited", 0.0F) + Float(load(Op::Input, input::Span))) *
                        (1.0 / stepsPerPoint(particle));
    const Float along =
        clamp((phase + Float(load(Op::Input, input::TrailPoint)) - 1.0) * (1.0 / (look.trailPoints - 1)), 0.0, 1.0);
    particle.drawing.age = select(particle.age <= particle.life(), phase, -1.0);
    particle.drawing.along = along;
    particle.drawing.trailHead = particle.drawing.unwrapped;

    const Float age = std::exchange(particle.age, along * particle.life());
    particle.size() = particle.size() * particle.number("width");
    tint(particle, particle.color("color"));
    particle.age = age;
}

} // namespace

ModuleType describeTrails() {
    ModuleType type(
        "Trails", Stage::Render,
        "Draws each particle as a strip along its recent path. Here a curve over life runs from head to tail.",
        {fixed(number("seconds", 0.3, {0.001, 1000.0, "s"},
                      "How far back it reaches. Its points are whole steps apart.")),
         integer("points", 8, {2.0, 64.0},
                 "The positions stored, at 12 bytes each. Without OpenGL 4.3, a GPU may allow only 12."),
         number("width", 1.0, {0.0, 1e6}, "Multiplies the particle's width."),
         color("color", {1, 1, 1, 1}, "Multiplies the particle's colour."), flatProperty()},
        recordTrails);
    type.recordBirth = startTrail;
    type.recordAfterStep = extendTrail;
    type.dependsOnView = type.needsEveryStep = true;
    return fixing(Quantity::Primitive, type);
}

} // namespace osgParticleLesson::modules
