#include "kernel/Compilation.h"

#include "base/FloatMode.h"
#include "model/ContentKey.h"

#include <unordered_map>
#include <utility>

namespace osgParticleLesson {
namespace {

/// The compiled effects that are in use, by their content.
class CompiledEffects {
public:
    std::shared_ptr<const CompiledEffect> of(const Effect& effect) {
        const StandardFloatMode mode;
        const ContentKey key(effect);
        std::shared_ptr<const CompiledEffect> displaced;
        std::unique_lock lock(_mutex);
        if (std::shared_ptr<const CompiledEffect> known = _byContent[key.bytes].lock()) return known;

        // Compile outside the lock. If another thread compiles the same content meanwhile, its result is used.
        lock.unlock();
        auto compiled = std::make_shared<const CompiledEffect>(effect);
        lock.lock();
        std::weak_ptr<const CompiledEffect>& entry = _byContent[key.bytes];
        if (std::shared_ptr<const CompiledEffect> known = entry.lock()) return known;
        entry = compiled;
        if (key.bytes.size() + key.dataSize < largestKept)
            displaced = std::exchange(_recent[_compiledCount++ % _recent.size()], compiled);
        if (_byContent.size() >= _sizeToSweepAt) sweep();
        return compiled;
    }

private:
    static constexpr std::size_t largestKept = 1U << 20U;

    void sweep() {
        for (auto entry = _byContent.begin(); entry != _byContent.end();)
            entry = entry->second.expired() ? _byContent.erase(entry) : std::next(entry);
        _sizeToSweepAt = 2 * _byContent.size() + _recent.size();
    }

    std::mutex _mutex;
    std::unordered_map<std::string, std::weak_ptr<const CompiledEffect>> _byContent;
    std::size_t _sizeToSweepAt = 0;

    /// Keeps the last few small effects alive without nodes, since a one-shot or a paged tile is soon loaded again.
    std::array<std::shared_ptr<const CompiledEffect>, 16> _recent;
    std::size_t _compiledCount = 0;
};

/// Never destroyed, because the state sets that it keeps must not outlive OpenSceneGraph's own statics.
CompiledEffects& compiledEffects() {
    static auto* const all = new CompiledEffects;
    return *all;
}

} // namespace

Compilation::Compilation(const Effect& effect) : _watch(effect), _compiled(compiledEffects().of(effect)) {}

std::shared_ptr<const Compilation> Compilation::of(const Effect* effect) {
    static const auto* const noEffect = new osg::ref_ptr<const Effect>(new Effect);
    if (!effect) effect = noEffect->get();
    const std::lock_guard lock(effect->_compilationMutex);
    if (!effect->_compilation || effect->_compilation->isOutOfDate())
        effect->_compilation = std::allocate_shared<const Compilation>(slabs::Allocator<Compilation>(), *effect);
    return effect->_compilation;
}

} // namespace osgParticleLesson
