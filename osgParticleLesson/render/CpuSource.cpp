#include "cpu/CpuFrame.h"
#include "cpu/Interpreter.h"
#include "render/Material.h"
#include "render/Sorter.h"

#include <algorithm>

namespace osgParticleLesson {
namespace {

/// Turns the columns of a page into one run of texels for each particle, and returns their end.
float* pack(const PageView& view, std::size_t stride, const Material::Member& member, float* texels) {
    const std::size_t words = 4 * member.texelsPerParticle();
    thread_local std::vector<float> page;
    page.resize(std::max(page.size(), words * largestPage));
    for (std::size_t word = 0; word < member.columns.size(); ++word) {
        const float* const column = view.page->columns.data() + stride * member.columns[word];
        for (std::size_t index = 0; index < view.count; ++index) page[index * words + word] = column[index];
    }
    // Mapped memory is often write-combined, and must be filled in order.
    return std::copy_n(page.begin(), view.count * words, texels);
}

/// Visits the member's pages, each with its first texel, as far as they fit below `room`.
template <typename Visit>
void forEachPage(const CpuFrame& frame, const Material::Member& member, std::size_t room, std::size_t& texel,
                 const Visit& visit) {
    for (const PageView& page : frame.emitters[member.index].pages) {
        const std::size_t end = texel + page.count * member.texelsPerParticle();
        if (end > room) return;
        if (page.count > 0) visit(page, texel);
        texel = end;
    }
}

Run upload(StreamBuffer::Binding& stream, const CompiledEffect& compiled, const CpuFrame& frame,
           const Material& material, const View& view, const Slice& slice) {
    // An eighth is kept for the order, and a particle has at least two texels.
    const std::size_t room = stream.mostTexels() / 8 * 7;
    thread_local Sorter sorter;
    sorter.clear();
    std::size_t texels = 0;
    std::size_t count = 0;
    for (std::uint32_t index = 0; index < material.members.size(); ++index) {
        const Material::Member& member = material.members[index];
        std::optional<Interpreter> interpreter;
        if (material.isSorted)
            interpreter.emplace(compiled.derived<EffectCode>().emitters[member.index].depth, view.inputs);
        forEachPage(frame, member, room, texels, [&](const PageView& page, std::size_t first) {
            count += page.count;
            if (!interpreter) return;
            interpreter->run(page.page->columns.data(), nullptr, page.count);
            sorter.add(interpreter->extra(0), page.count, index << memberShift | static_cast<std::uint32_t>(first),
                       static_cast<std::uint32_t>(member.texelsPerParticle()), slice);
        });
    }

    Run run{0, material.isSorted ? sorter.size() : count};
    float* target = run.count > 0 ? stream.map(texels + (sorter.size() + 3) / 4, run.first) : nullptr;
    if (!target) return {};
    texels = 0;
    for (const Material::Member& member : material.members)
        forEachPage(frame, member, room, texels, [&](const PageView& page, std::size_t /*first*/) {
            target = pack(page, frame.emitters[member.index].stride, member, target);
        });
    if (material.isSorted) {
        sorter.write(static_cast<std::uint32_t>(run.first), reinterpret_cast<std::uint32_t*>(target));
        run.first += static_cast<GLint>(texels);
    }
    stream.unmap();
    return run;
}

/// Uploads the columns that the shader reads, in every draw.
class CpuSource : public ParticleSource {
public:
    bool canSort() const override { return true; }
    const char* shaderDefine() const override { return "UPLOADED"; }

    Storage storageOf(const CompiledEffect& compiled, std::size_t index) const override {
        const CompiledEmitter& emitter = compiled.emitters[index];
        Storage storage{findReads(emitter.render, Op::Attribute)};
        if (emitter.look.primitive == Look::Primitive::Trail)
            for (int word = 0; word < 3 * emitter.look.trailPoints; ++word)
                storage.columns.push_back(emitter.layout.attributes[emitter.look.firstTrailAttribute + word].column);
        return storage;
    }

    bool prepare(osg::State& /*state*/, const std::shared_ptr<const CompiledEffect>& /*compiled*/,
                 const Frame& frame) const override {
        const std::vector<CpuFrame::Emitter>& emitters = frame.particlesAs<CpuFrame>().emitters;
        return std::any_of(emitters.begin(), emitters.end(), [](const auto& each) { return !each.pages.empty(); });
    }

    Run gather(osg::State& /*state*/, StreamBuffer::Binding& stream,
               const std::shared_ptr<const CompiledEffect>& compiled, const Frame& frame, const Material& material,
               const View& view, const Slice& slice) const override {
        return upload(stream, *compiled, frame.particlesAs<CpuFrame>(), material, view, slice);
    }
};

} // namespace

const ParticleSource& ParticleSource::cpu() {
    static const auto* const source = new CpuSource;
    return *source;
}

} // namespace osgParticleLesson
