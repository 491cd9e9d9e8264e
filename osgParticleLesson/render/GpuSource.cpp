#include "gpu/GpuContext.h"
#include "render/Material.h"

#include <numeric>

namespace osgParticleLesson {
namespace {

/// Has the shader read the GPU back end's slots as they are.
class GpuSource : public ParticleSource {
public:
    bool isOnProcessor() const override { return false; }
    const char* shaderDefine() const override { return "SLOTS"; }

    Storage storageOf(const CompiledEffect& compiled, std::size_t emitter) const override {
        const EmitterPlan& plan = compiled.derived<GpuPlan>().emitters[emitter];
        Storage storage{std::vector<int>(4 * plan.texels), std::isfinite(plan.range)};
        std::iota(storage.columns.begin(), storage.columns.end(), 0);
        return storage;
    }

    bool prepare(osg::State& state, const std::shared_ptr<const CompiledEffect>& compiled,
                 const Frame& frame) const override {
        return gl::objectsOf<GpuContext>(state).play(state, compiled, frame) != nullptr;
    }

    Run gather(osg::State& state, const std::shared_ptr<const CompiledEffect>& compiled, const Frame& frame,
               const Material& material, StreamBuffer::Range& /*uploaded*/) const override {
        const SlotBuffer& slots =
            gl::objectsOf<GpuContext>(state).play(state, compiled, frame)->emitter(material.members[0].index);
        if (slots.current().texture == 0) return {};
        return {slots.current().texture, static_cast<GLint>(slots.plan().rings.back().first), slots.slots(),
                static_cast<GLint>(slots.oldest())};
    }
};

} // namespace

const ParticleSource& ParticleSource::gpu() {
    static const auto* const source = new GpuSource;
    return *source;
}

} // namespace osgParticleLesson
