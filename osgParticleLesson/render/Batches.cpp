#include "render/Batches.h"

#include <algorithm>

namespace osgParticleLesson {
namespace {

bool canShare(const CompiledEmitter& first, const CompiledEmitter& second) {
    const auto isSortedBillboard = [](const CompiledEmitter& emitter) {
        return isPlainBillboard(emitter) && emitter.config->get("sorted").toFlag();
    };
    const auto agree = [&](const char* field) { return first.config->get(field) == second.config->get(field); };
    return isSortedBillboard(first) && isSortedBillboard(second) && agree("texture") && agree("normalMap") &&
           agree("sixWayPositive") && agree("sixWayNegative") && agree("motionMap") && agree("motionStrength") &&
           agree("depthTest") && agree("depthWrite") && first.look.isEverywhere == second.look.isEverywhere &&
           first.look.isLevel == second.look.isLevel &&
           (first.config->get("texture").text.empty() || first.config->getDirectory() == second.config->getDirectory());
}

bool isPlain(const CompiledEmitter& emitter, Look::Primitive primitive) {
    const std::string& blend = emitter.config->get("blend").text;
    return emitter.look.primitive == primitive && !emitter.look.isSwitched &&
           (blend == "translucent" || blend == "additive");
}

} // namespace

bool isPlainBillboard(const CompiledEmitter& emitter) { return isPlain(emitter, Look::Primitive::Billboard); }

bool isPlainRibbon(const CompiledEmitter& emitter) { return isPlain(emitter, Look::Primitive::Ribbon); }

std::vector<Batch> findBatches(const CompiledEffect& compiled) {
    const std::vector<CompiledEmitter>& emitters = compiled.emitters;
    std::vector<Batch> batches;
    for (std::size_t index = 0; index < emitters.size(); ++index) {
        if (!emitters[index].isVisible) continue;
        const auto isSortedAndShares = [&](const CompiledEmitter& other) {
            return wantsSorting(other) && canShare(other, emitters[index]);
        };
        const auto hasRoom = [&](const Batch& batch) {
            return batch.size() < largestBatch && canShare(emitters[batch[0]], emitters[index]);
        };
        const auto found = std::any_of(emitters.begin(), emitters.end(), isSortedAndShares)
                               ? std::find_if(batches.begin(), batches.end(), hasRoom)
                               : batches.end();
        (found == batches.end() ? batches.emplace_back() : *found).push_back(index);
    }
    return batches;
}

} // namespace osgParticleLesson
