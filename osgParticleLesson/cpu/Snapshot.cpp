#include "cpu/Snapshot.h"

#include "cpu/Interpreter.h"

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

std::vector<Particle> copyParticles(const Timeline& timeline) {
    const CompiledEffect& compiled = *timeline.compiled();
    const Inputs inputs = timeline.inputsAtLastStep();
    std::vector<Particle> particles;
    for (unsigned int emitter = 0; emitter < compiled.emitters.size(); ++emitter) {
        const Layout& layout = compiled.emitters[emitter].layout;
        const int multiple = compiled.emitters[emitter].stepMultiple;
        const double lag = lagOf(compiled.emitters[emitter], inputs);
        const auto first = static_cast<std::ptrdiff_t>(particles.size());
        Interpreter interpreter(compiled.derived<EffectCode>().emitters[emitter].render);
        lanes::Segment waiting{nullptr, 0, 0, 0, 0, &inputs, 0, 0};
        const auto addLooks = [&] {
            interpreter.run({&waiting, 1});
            for (std::uint32_t lane = 0; lane < waiting.count; ++lane) {
                Particle& particle = particles[particles.size() - waiting.count + lane];
                particle.size = interpreter.extra(drawn::Size)[lane];
                for (int channel = 0; channel < 4; ++channel)
                    particle.color[channel] = interpreter.extra(drawn::Color + channel)[lane];
            }
            waiting.count = 0;
        };
        timeline.backend().forEachParticle(emitter, [&](const float* columns, std::size_t stride) {
            const Attributes stored{layout, columns, stride};
            Particle& particle = particles.emplace_back();
            particle.emitter = emitter;
            particle.id = joinId(stored[attribute::IdHigh], stored[attribute::IdLow]);
            particle.position =
                osg::Vec3d(stored.vector(attribute::Anchor)) + osg::Vec3d(stored.vector(attribute::Position));
            particle.velocity = stored.vector(attribute::Velocity);
            const double age = multiple == 1 ? stored[attribute::Age] : stored[attribute::Age] + lag - multiple;
            particle.age = static_cast<float>(age * compiled.step);
            if (lag > 0.0) particle.position += osg::Vec3d(particle.velocity) * (std::min(lag, age) * compiled.step);
            particle.life = stored[attribute::Life];
            if (compiled.emitters[emitter].isSupplied) particle.age = stored[attribute::Age] * particle.life;
            for (const int column : interpreter.code().reads)
                interpreter.column(column)[waiting.count] = columns[stride * column];
            if (++waiting.count == launchLanes) addLooks();
        });
        if (waiting.count > 0) addLooks();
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
