#include "cpu/TexelLanes.h"
#include "render/ArrayPlanes.h"
#include "render/Material.h"

namespace osgParticleLesson {
namespace {

/// Uploads the columns that the shader reads, once for each view.
class CpuSource : public ParticleSource {
public:
    bool isOnCpu() const override { return true; }
    const char* shaderDefine() const override { return "UPLOADED"; }

    Storage storageOf(const CompiledEffect& compiled, std::size_t index) const override {
        const CompiledEmitter& emitter = compiled.emitters[index];
        Storage storage{findReads(emitter.render, Op::Attribute)};
        storage.columns.insert(storage.columns.begin(), Material::tagColumn);
        if (emitter.look.primitive == Look::Primitive::Trail)
            for (int word = 0; word < 3 * emitter.look.trailPoints; ++word)
                storage.columns.push_back(emitter.layout.attributes[emitter.look.firstTrailAttribute + word].column);
        return storage;
    }

    void gather(osg::State& state, const View& /*view*/, const Material& material, const Shown& shown,
                StreamBuffer::Range& uploaded, std::vector<Run>& runs) const override {
        Particles particles = shown.particles;
        StreamBuffer& stream = StreamBuffer::of(state);

        // As many blocks are drawn as the driver allows.
        while (particles.count * material.texelsPerParticle() > stream.mostTexels()) {
            const std::size_t last = particles.blocks.size() - 1;
            particles = {particles.blocks.slice(0, last), particles.count - particles.blocks[last].count};
        }
        if (particles.count == 0) return;
        if (!stream.holds(uploaded)) {
            uploaded = stream.map(particles.count * material.texelsPerParticle());
            if (!uploaded.data) throw std::bad_alloc();
            writeArrayPlanes(particles, material.columns, {0, shown.detail.mayThin()}, uploaded.data);
            lanes::finishInterleaving();
            stream.unmap();
        }
        runs.push_back({stream.use(uploaded), uploaded.first, particles.count, 0, static_cast<GLint>(particles.count)});
    }
};

} // namespace

const ParticleSource& ParticleSource::cpu() {
    static const auto* const source = new CpuSource;
    return *source;
}

} // namespace osgParticleLesson
