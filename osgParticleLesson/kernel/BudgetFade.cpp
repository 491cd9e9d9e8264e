#include "kernel/BudgetFade.h"

#include "model/Conflicts.h"

namespace osgParticleLesson {
namespace {

Float* budgetFadeOf(Recorder& recorder) {
    const EmitterContext& context = recorder.emitter;
    return context.variant.budgeted && isThinnedByBudgets(context.config) ? &recorder.drawingAttribute("budgetFade")
                                                                          : nullptr;
}

Boolean isKept(const Recorder& recorder) { return recorder.rank() < Float(load(Op::Input, input::KeptShare)); }

} // namespace

bool isThinnedByBudgets(const EmitterConfig& config) {
    const Module* const primitive = primitiveOf(config);
    return !config.get("essential").toFlag() && (!primitive || primitive->getType() != "Ribbon");
}

void recordBudgetFadeAtBirth(Recorder& recorder) {
    if (Float* const fade = budgetFadeOf(recorder)) *fade = select(isKept(recorder), 1.0, 0.0);
}

void recordBudgetFadeAfterStep(Recorder& recorder) {
    Float* const fade = budgetFadeOf(recorder);
    if (!fade) return;
    const double change = recorder.emitter.step * recorder.emitter.stepMultiple / budgetFadeTime;
    *fade = clamp(*fade + select(isKept(recorder), change, -change), 0.0, 1.0);

    // A refill would be born again at once, so it is only hidden.
    if (!recorder.emitter.refills) recorder.dies = recorder.dies | (*fade <= 0.0);
}

void recordBudgetFadeAsDrawn(Recorder& recorder) {
    const Float* const stored = budgetFadeOf(recorder);
    if (!stored) return;
    const Float fade = clamp(*stored, 0.0, 1.0);
    const std::string& blend = recorder.emitter.config.get("blend").text;
    Float& faded =
        blend == "opaque" || blend == "factors" ? recorder.size() : recorder.attributes[attribute::Color + 3];
    faded = faded * fade;
}

} // namespace osgParticleLesson
