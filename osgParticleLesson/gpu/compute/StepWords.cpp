#include "gpu/compute/StepWords.h"

namespace osgParticleLesson {

StepWords::StepWords(const CompiledEffect& compiled, const ComputeLayout& layout, const Inputs& inputs,
                     stepWord::Kinds kind, std::uint32_t half, WindKind wind)
    : _compiled(compiled), _layout(layout),
      _firstEmitter(stepWord::Count + (inputCountFor(compiled, wind) + 3) / 4 * 4),
      _firstExtra(_firstEmitter + layout.emitters.size() * emitterWord::Count) {
    _words.resize(_firstExtra + 1);
    _words[stepWord::Kind] = static_cast<std::uint32_t>(kind);
    _words[stepWord::Half] = half;
    std::copy_n(inputs.words(), inputCountFor(compiled, wind), &_words[stepWord::Count]);
    for (std::size_t index = 0; index < layout.emitters.size(); ++index) {
        const ComputeLayout::Emitter& own = layout.emitters[index];
        const std::array places{own.halves[0], own.halves[1], own.queues[0], own.queues[1],   own.slots,
                                own.capacity,  own.tileTable, own.commands,  own.commandCount};
        std::copy(places.begin(), places.end(), &wordOf(index, emitterWord::Halves));
    }
}

void StepWords::addTrees(const Inputs& inputs) {
    _words[stepWord::Trees] = nextExtra();
    for (std::size_t index = 0; index < _compiled.colliders.size(); ++index) {
        const ColliderPose& pose = inputs.collider(index);
        addFloats((pose.geometry ? osg::Matrixf(pose.toMesh) : osg::Matrixf::scale(0, 0, 0)).ptr(), 16);
    }
}

void StepWords::addFloats(const float* floats, std::size_t count) {
    std::transform(floats, floats + count, std::back_inserter(_words), bitsOf);
}

void StepWords::describe(const LoggedStep& step, std::uint64_t position) {
    for (std::size_t index = 0; index < step.refills.size(); ++index)
        wordOf(index, emitterWord::Refills) = step.refills[index] ? 1 : 0;
    _words[stepWord::KeepsHits] = step.keepsHits ? 1 : 0;
    _words[stepWord::Leaps] = step.leaps ? 1 : 0;
    _words[stepWord::EndsCycles] = step.endsCycles ? 1 : 0;
    _words[stepWord::Position] = static_cast<std::uint32_t>(position);
    _words[stepWord::Actions] = nextExtra();
    _words[stepWord::ActionCount] = static_cast<std::uint32_t>(step.actions.size());
    _words.insert(_words.end(), step.actions.begin(), step.actions.end());
    _words[stepWord::Shares] = nextExtra();
    addFloats(step.childShares.data(), step.childShares.size());
    addTrees(step.inputs);
    addBirths(step.births);
    if (!step.children.empty()) addChildren(step.children);
}

std::uint32_t StepWords::addBirths(const std::vector<std::vector<Births>>& births) {
    std::uint32_t most = 0;
    for (std::size_t index = 0; index < births.size(); ++index) {
        wordOf(index, emitterWord::Batches) = nextExtra();
        std::uint32_t total = 0;
        for (const Births& each : births[index]) {
            // Births are capped at the capacity + 1, so that the shader can tell that some were dropped.
            const auto count = static_cast<std::uint32_t>(
                std::min<std::uint64_t>(each.count, _layout.emitters[index].capacity + 1 - total));
            if (count == 0) continue;
            _words.insert(_words.end(),
                          {static_cast<std::uint32_t>(each.firstId), static_cast<std::uint32_t>(each.firstId >> 32U),
                           total, bitsOf(each.firstAge), bitsOf(each.ageChange)});
            if (_compiled.variant.spawns) {
                const SpawnFrame spawn = each.spawn ? *each.spawn : SpawnFrame();
                addFloats(spawn.velocity.ptr(), 3);
                addFloats(spawn.words.data(), spawn.words.size());
            }
            total += count;
            ++wordOf(index, emitterWord::BatchCount);
        }
        most = std::max(most, wordOf(index, emitterWord::Scheduled) = total);
    }
    return most;
}

void StepWords::addChildren(const std::vector<std::pair<std::size_t, ChildBirth>>& children) {
    for (std::size_t index = 0; index < _layout.emitters.size(); ++index) {
        wordOf(index, emitterWord::Given) = nextExtra();
        for (const auto& [target, child] : children) {
            if (target != index) continue;
            const std::size_t end = _words.size() + 4 * std::size_t{_compiled.derived<ComputePlan>().childTexels};
            _words.insert(_words.end(), {static_cast<std::uint32_t>(child.id),
                                         static_cast<std::uint32_t>(child.id >> 32U), bitsOf(child.age)});
            for (const osg::Vec3f& vector : {child.anchor, child.position, child.velocity}) addFloats(vector.ptr(), 3);
            addFloats(child.color.ptr(), 4);
            if (_compiled.variant.spawns)
                addFloats((child.spawn ? *child.spawn : SpawnFrame()).words.data(), spawned::Count);
            _words.resize(end);
            ++wordOf(index, emitterWord::GivenCount);
        }
    }
}

} // namespace osgParticleLesson
