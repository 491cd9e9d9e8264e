#include "gpu/GpuContext.h"
#include "gpu/Plan.h"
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
        auto& context = gl::objectsOf<GpuContext>(state);
        if (const Frame* const rebuild = GpuFrame::of(frame).rebuild.get()) context.play(state, compiled, *rebuild);
        return context.play(state, compiled, frame) != nullptr;
    }

    void gather(osg::State& state, const std::shared_ptr<const CompiledEffect>& compiled, const View& view,
                const Material& material, const Shown& /*shown*/, StreamBuffer::Range& /*uploaded*/,
                std::vector<Run>& runs) const override {
        GpuContext& context = gl::objectsOf<GpuContext>(state);
        Replica& replica = *context.play(state, compiled, view.frame);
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
        std::vector<std::size_t> emitters;
        emitters.reserve(material.members.size());
        for (const Material::Member& member : material.members) emitters.push_back(member.index);
        const std::optional<Replica::Drawn> order =
            material.isSortedOnGpu() ? context.sort(state, replica, view.frame, emitters, view.inputs,
                                                    state.getProjectionMatrix()(3, 3) != 0.0)
                                     : std::nullopt;
        if (order) return add(*order, -1);
        for (std::size_t member = 0; member < emitters.size(); ++member)
            add(replica.drawn(emitters[member]), static_cast<int>(member));
    }
};

} // namespace

const ParticleSource& ParticleSource::gpu() {
    static const auto* const source = new GpuSource;
    return *source;
}

} // namespace osgParticleLesson
