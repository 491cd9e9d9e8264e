#include "model/SpriteKinds.h"
#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

void recordFlipbook(Recorder& particle) {
    Look& look = particle.emitter.look;
    const double columns = particle.value("columns").toNumber();
    const double rows = particle.value("rows").toNumber();
    const bool blends = particle.value("blend").toFlag();
    particle.drawing.columns = columns;
    particle.drawing.rows = rows;
    look.blendsCells = look.blendsCells || blends;
    const EmitterConfig& config = particle.emitter.config;
    const double given = particle.value("count").toNumber();
    const double count = given > 0.0                          ? given
                         : config.get("texture").text.empty() ? spriteKindOf(config).cells
                                                              : columns * rows;

    const Float rate = particle.number("perSecond");
    const Float start = particle.value("randomStart").toFlag() ? particle.random() * count : Float();
    const Float played = start + select(rate > 0.0, rate * particle.age,
                                        particle.number("loops") * count * min(particle.drawing.along, 0.999999));
    const Uint shuffle = toUint(particle.random() * 16777216.0);
    const auto cellAt = [&](Float whole) {
        if (particle.chosen("order", "once")) return min(whole, count - 1.0);
        if (particle.chosen("order", "random"))
            return floor(unit(hash(hash(shuffle, 0U), toUint(min(whole, 2e9)))) * count);
        const double period = particle.chosen("order", "loop") ? count : std::max(2.0 * count - 2.0, 1.0);
        const Float place = whole - floor((whole + 0.5) * (1.0 / period)) * period;
        return particle.chosen("order", "loop") ? place : min(place, period - place);
    };
    const Float first = floor(particle.number("first"));
    particle.drawing.cell = first + cellAt(floor(played));
    particle.drawing.cellBlend = 0.0;
    if (!blends) return;
    particle.drawing.nextCell = first + cellAt(floor(played) + 1.0);
    particle.drawing.cellBlend = fract(played);
}

} // namespace

ModuleType describeFlipbook() {
    ModuleType type{
        "Flipbook",
        Stage::Render,
        "Animates the cells of the texture, from its top left, or of the built-in sprite.",
        {integer("columns", 1, {1.0, 256.0}, "The texture's cells from side to side."),
         integer("rows", 1, {1.0, 256.0}, "The texture's cells from top to bottom."),
         number("first", 0.0, {0.0, 65536.0}, "The first cell to play, counted from 0."),
         integer("count", 0, {0.0, 65536.0}, "The number of cells to play; 0 means all."),
         number("perSecond", 0.0, {0.0, 1e4, "1/s"}, "The cells played per second; with 0, 'loops' sets the speed."),
         number("loops", 1.0, {0.0, 1e4}, "How often the cells are played in a life, if 'perSecond' is 0."),
         choice("order", {"loop", "once", "bounce", "random"},
                "'once' stays on the last cell, and 'bounce' plays forwards and backwards."),
         flag("randomStart", false, "Whether each particle starts at a random cell."),
         flag("blend", false, "Whether each cell fades into the next, which costs a second texture look-up.")},
        recordFlipbook};
    type.findWarning = [](const Module& module, const EmitterConfig& emitter) -> std::string {
        const bool hasGrid = module.get("columns").toNumber() * module.get("rows").toNumber() > 1.0;
        return hasGrid && emitter.get("texture").text.empty() ? "its columns and rows need a texture" : "";
    };
    return setting(Quantity::Cells, type);
}

} // namespace osgParticleLesson::modules
