#include "gpu/Plan.h"
#include "render/ViewGpuWork.h"

#include <numeric>

namespace osgParticleLesson {
namespace {

/// Has the shader read the GPU back end's slots as they are.
class GpuSource : public ParticleSource {
public:
    bool isOnCpu() const override { return false; }
    const char* shaderDefine() const override { return "SLOTS"; }

    Storage storageOf(const CompiledEffect& compiled, std::size_t emitter) const override {
        const EmitterPlan& plan = compiled.derived<GpuPlan>().emitters[emitter];
        Storage storage{std::vector<int>(4 * plan.texels), std::isfinite(plan.range)};
        std::iota(storage.columns.begin(), storage.columns.end(), 0);
        return storage;
    }

    void gather(osg::State& state, const View& view, const Material& material, const Shown& /*shown*/,
                StreamBuffer::Range& /*uploaded*/, std::vector<Run>& runs) const override {
        GpuContext& context = gl::objectsOf<GpuContext>(state);
        context.play(state, {&view.frame});
        if (material.isSortedOnGpu())
            context.sort(state, {ViewGpuWork::sortOf(material, view, state.getProjectionMatrix())});
        const Replica* const replica = context.replicaOf(view.frame);
        if (!replica) return;
        const auto add = [&](const Replica::Drawn& drawn, int member) {
            if (drawn.texture != 0)
                runs.push_back({drawn.texture,
                                static_cast<GLint>(drawn.ringStart),
                                drawn.slots,
                                static_cast<GLint>(drawn.oldest),
                                1,
                                {static_cast<int>(drawn.firstTexel), member},
                                drawn.commands});
        };
        if (const std::optional<Replica::Drawn> order = material.isSortedOnGpu() ? replica->order() : std::nullopt)
            return add(*order, -1);
        for (std::size_t member = 0; member < material.members.size(); ++member)
            add(replica->drawn(material.members[member].index), static_cast<int>(member));
    }
};

} // namespace

const ParticleSource& ParticleSource::gpu() {
    static const auto* const source = new GpuSource;
    return *source;
}

} // namespace osgParticleLesson
