#include "gpu/ReadBack.h"

#include "gpu/Device.h"

namespace osgParticleLesson {

bool readBackInto(Engine& engine, osg::State& state, const Frame& frame, GpuReport& report) {
    Device& device = *state.get<Device>();
    const Replica* replica = device.play(state, engine.program(), frame, report);
    if (!replica) return false;
    const std::vector<std::vector<float>> all = device.readBack(state, *replica);
    std::vector<std::vector<const float*>> living(all.size());
    std::uint64_t born = 0;
    std::uint64_t hits = 0;
    for (std::size_t emitter = 0; emitter < all.size(); ++emitter) {
        const int columns = engine.program()->emitters[emitter].layout.columnCount;
        for (std::size_t first = 0; first < all[emitter].size(); first += 4 * replica->emitter(emitter).plan().texels) {
            const float* const slot = &all[emitter][first];
            born += bitsOf(slot[columns + record::Births]);
            hits += bitsOf(slot[columns + record::Hits]);
            if (slot[attribute::Age] >= 0.0F && slot[attribute::Age] != record::empty) living[emitter].push_back(slot);
        }
    }
    engine.adopt(living, born, hits);
    return true;
}

} // namespace osgParticleLesson
