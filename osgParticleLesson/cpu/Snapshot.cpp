#include "cpu/Snapshot.h"

#include "cpu/Interpreter.h"
#include "cpu/PageStore.h"

namespace osgParticleLesson {
namespace {

/// The SplitMix64 finaliser, applied to a running digest and one more word.
std::uint64_t digest(std::uint64_t sofar, std::uint32_t word) {
    std::uint64_t bits = sofar + word + 0x9E3779B97F4A7C15ULL;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9ULL;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBULL;
    return bits ^ (bits >> 31U);
}

/// Reads the attributes of one particle, stored or not.
struct Attributes {
    const Layout& layout;
    const float* first;
    std::size_t stride;

    float operator[](int index) const {
        const Layout::Attribute& each = layout.attributes[index];
        return each.constant ? *each.constant : first[each.column * stride];
    }
    osg::Vec3f vector(int index) const { return {(*this)[index], (*this)[index + 1], (*this)[index + 2]}; }
};

/// Lays the particles out in pages, as the interpreter reads them, whichever way the back end keeps them.
template <typename Visit>
void forEachPageCopy(const Backend& backend, std::size_t emitter, const EmitterCode& code, const Visit& visit) {
    AlignedFloats page(std::size_t{code.shape.stride} * code.shape.columns);
    std::uint32_t count = 0;
    backend.forEachParticle(emitter, [&](const float* first, std::size_t stride) {
        for (int column = 0; column < code.shape.columns; ++column)
            page.data()[code.shape.stride * column + count] = first[stride * column];
        if (++count == code.pageSize) visit(page.data(), std::exchange(count, 0));
    });
    if (count > 0) visit(page.data(), count);
}

} // namespace

std::vector<Particle> copyParticles(const Timeline& timeline) {
    const CompiledEffect& compiled = *timeline.compiled();
    const Inputs inputs = timeline.inputsAtLastStep();
    std::vector<Particle> particles;
    for (unsigned int emitter = 0; emitter < compiled.emitters.size(); ++emitter) {
        const EmitterCode& code = compiled.derived<EffectCode>().emitters[emitter];
        const auto first = static_cast<std::ptrdiff_t>(particles.size());
        Interpreter interpreter(code.render, inputs);
        forEachPageCopy(timeline.backend(), emitter, code, [&](const float* page, std::uint32_t count) {
            interpreter.run(page, nullptr, count);
            for (std::uint32_t index = 0; index < count; ++index) {
                const Attributes stored{compiled.emitters[emitter].layout, page + index, code.shape.stride};
                Particle& particle = particles.emplace_back();
                particle.emitter = emitter;
                particle.id = joinId(stored[attribute::IdHigh], stored[attribute::IdLow]);
                particle.position =
                    osg::Vec3d(stored.vector(attribute::Anchor)) + osg::Vec3d(stored.vector(attribute::Position));
                particle.velocity = stored.vector(attribute::Velocity);
                particle.age = static_cast<float>(stored[attribute::Age] * compiled.step);
                particle.life = stored[attribute::Life];
                particle.size = interpreter.extra(drawn::Size)[index];
                for (int channel = 0; channel < 4; ++channel)
                    particle.color[channel] = interpreter.extra(drawn::Color + channel)[index];
            }
        });
        std::sort(particles.begin() + first, particles.end(),
                  [](const Particle& left, const Particle& right) { return left.id < right.id; });
    }
    return particles;
}

std::uint64_t hashParticles(const Timeline& timeline) {
    const CompiledEffect& compiled = *timeline.compiled();
    std::uint64_t sum = 0;
    for (std::uint32_t emitter = 0; emitter < compiled.emitters.size(); ++emitter) {
        const Layout& layout = compiled.emitters[emitter].layout;
        timeline.backend().forEachParticle(emitter, [&](const float* first, std::size_t stride) {
            const Attributes stored{layout, first, stride};
            std::uint64_t particle = digest(0, emitter);
            for (int each = 0; each < static_cast<int>(layout.attributes.size()); ++each) {
                if (layout.attributes[each].isForDrawing) continue;
                const bool isId = each == attribute::IdLow || each == attribute::IdHigh;
                particle = digest(particle, !isId && stored[each] == 0.0F ? 0U : bitsOf(stored[each]));
            }
            sum += particle;
        });
    }
    return sum;
}

} // namespace osgParticleLesson
