#include "kernel/Presence.h"

#include "model/Conflicts.h"

namespace osgParticleLesson {
namespace {

Float* presenceOf(Recorder& recorder) {
    const EmitterContext& context = recorder.emitter;
    return context.variant.budgeted && isThinnedByBudgets(context.config) ? &recorder.drawingAttribute("presence")
                                                                          : nullptr;
}

Boolean isKept(const Recorder& recorder) { return recorder.rank() < Float(load(Op::Input, input::KeptShare)); }

} // namespace

bool isThinnedByBudgets(const EmitterConfig& config) {
    const Module* const primitive = primitiveOf(config);
    return !config.get("essential").toFlag() && (!primitive || primitive->getType() != "Ribbon");
}

void recordPresenceAtBirth(Recorder& recorder) {
    if (Float* const presence = presenceOf(recorder)) *presence = select(isKept(recorder), 1.0, 0.0);
}

void recordPresenceAfterStep(Recorder& recorder) {
    Float* const presence = presenceOf(recorder);
    if (!presence) return;
    const double change = recorder.emitter.step / budgetFade;
    *presence = clamp(*presence + select(isKept(recorder), change, -change), 0.0, 1.0);

    // A refill would be born again at once, so it is only hidden.
    if (!recorder.emitter.refills) recorder.dies = recorder.dies | (*presence <= 0.0);
}

void recordPresenceAsDrawn(Recorder& recorder) {
    const Float* const stored = presenceOf(recorder);
    if (!stored) return;
    const Float presence = clamp(*stored, 0.0, 1.0);
    const std::string& blend = recorder.emitter.config.get("blend").text;
    Float& faded =
        blend == "opaque" || blend == "factors" ? recorder.size() : recorder.attributes[attribute::Color + 3];
    faded = faded * presence;
}

} // namespace osgParticleLesson
