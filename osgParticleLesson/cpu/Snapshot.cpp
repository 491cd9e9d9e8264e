#include "cpu/Snapshot.h"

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

} // namespace

std::vector<Particle> copyParticles(const Engine& engine) {
    const Program& program = *engine.program();
    const Inputs inputs = engine.inputsAtLastStep();
    std::vector<Particle> particles;
    for (unsigned int emitter = 0; emitter < program.emitters.size(); ++emitter) {
        const EmitterCode& code = program.derived<ProgramCode>().emitters[emitter];
        const auto first = static_cast<std::ptrdiff_t>(particles.size());
        Machine machine(code.render, inputs);
        engine.emitters()[emitter].pool.forEachPage([&](const float* page, std::uint32_t count) {
            machine.run(page, nullptr, count);
            for (std::uint32_t index = 0; index < count; ++index) {
                const Attributes stored{program.emitters[emitter].layout, page + index, code.shape.stride};
                Particle& particle = particles.emplace_back();
                particle.emitter = emitter;
                particle.id = joinId(stored[attribute::IdHigh], stored[attribute::IdLow]);
                particle.position =
                    osg::Vec3d(stored.vector(attribute::Anchor)) + osg::Vec3d(stored.vector(attribute::Position));
                particle.velocity = stored.vector(attribute::Velocity);
                particle.age = static_cast<float>(stored[attribute::Age] * program.step);
                particle.life = stored[attribute::Life];
                particle.size = machine.extra(drawn::Size)[index];
                for (int channel = 0; channel < 4; ++channel)
                    particle.color[channel] = machine.extra(drawn::Color + channel)[index];
            }
        });
        std::sort(particles.begin() + first, particles.end(),
                  [](const Particle& left, const Particle& right) { return left.id < right.id; });
    }
    return particles;
}

std::uint64_t hashParticles(const Engine& engine) {
    const Program& program = *engine.program();
    std::uint64_t sum = 0;
    for (std::uint32_t emitter = 0; emitter < program.emitters.size(); ++emitter) {
        const Layout& layout = program.emitters[emitter].layout;
        const std::size_t stride = program.derived<ProgramCode>().emitters[emitter].shape.stride;
        engine.emitters()[emitter].pool.forEachPage([&](const float* page, std::uint32_t count) {
            for (std::uint32_t index = 0; index < count; ++index) {
                const Attributes stored{layout, page + index, stride};
                std::uint64_t particle = digest(0, emitter);
                for (int each = 0; each < static_cast<int>(layout.attributes.size()); ++each) {
                    const bool isId = each == attribute::IdLow || each == attribute::IdHigh;
                    particle = digest(particle, !isId && stored[each] == 0.0F ? 0U : bitsOf(stored[each]));
                }
                sum += particle;
            }
        });
    }
    return sum;
}

} // namespace osgParticleLesson
