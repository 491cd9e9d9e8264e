#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

Float pickedEntry(Recorder& particle, double entries) {
    if (particle.chosen("pick", "random")) return floor(particle.random() * entries);
    if (particle.chosen("pick", "cycle")) return particle.serial() + particle.generation();
    return floor((particle.serial() * entries + 0.5) / particle.emitter.config.get("capacity").toNumber());
}

void recordPalette(Recorder& particle) {
    const std::vector<Scalar>& numbers = particle.value("colors").numbers;
    const std::size_t count = numbers.size() / 4;
    const auto entries = static_cast<double>(count);
    const Float unwrapped =
        floor(particle.number("first")) + select(particle.number("vary") >= 0.5, pickedEntry(particle, entries), 0.0);
    const Float entry = unwrapped - floor((unwrapped + 0.5) / entries) * entries;
    const auto channel = [&](std::size_t offset) {
        const auto valueOf = [&](std::size_t index) { return Value(numbers[4 * index + offset]).toNumber(); };
        Float result = valueOf(0);
        for (std::size_t index = 1; index < count; ++index)
            result = select(entry > static_cast<double>(index) - 0.5, valueOf(index), result);
        return result;
    };
    particle.setParticleColor({channel(0), channel(1), channel(2), channel(3)});
}

} // namespace

ModuleType describePalette() {
    return setting(
        Quantity::Color,
        {"Palette",
         Stage::Init,
         "Sets the colour at birth from a list.",
         {colors("colors", "The colours, each with its alpha."),
          choice("pick", {"random", "cycle", "bands"},
                 "At random, in turn, or in equal bands of births that fill the emitter's capacity."),
          number("first", 0.0, {0.0, 1e6}, "Where picking starts, counted from 0. It wraps round."),
          number("vary", 1.0, fraction, "Below 0.5, all take the colour at 'first'; otherwise 'pick' chooses.")},
         recordPalette});
}

} // namespace osgParticleLesson::modules
