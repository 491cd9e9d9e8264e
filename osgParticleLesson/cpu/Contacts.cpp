#include "cpu/Contacts.h"

#include "cpu/PageStore.h"

namespace osgParticleLesson {

void Contacts::resolve(const CompiledEmitter& emitter, const Code& full, const Inputs& inputs,
                       const Interpreter& probed, float* columns, std::size_t stride, std::uint32_t count) {
    std::array<std::uint16_t, largestPage + 1> touching; // NOLINT(cppcoreguidelines-pro-type-member-init): filled next
    const std::uint32_t found = lanes::findSet(probed.extra(outcome::Touches), count, touching.data());
    if (found == 0) return;

    thread_local AlignedFloats memory;
    const std::size_t size = stride * emitter.layout.columnCount;
    if (memory.size() < size) memory = AlignedFloats(size);
    float* const gathered = memory.data();
    for (std::size_t column = 0; column < size; column += stride)
        for (std::uint32_t index = 0; index < found; ++index)
            gathered[column + index] = columns[column + touching[index]];
    Interpreter interpreter(full, inputs, Interpreter::Nesting::Inner);
    interpreter.run(gathered, gathered, found);
    for (std::size_t column = 0; column < size; column += stride)
        for (std::uint32_t index = 0; index < found; ++index)
            columns[column + touching[index]] = gathered[column + index];

    const osg::Vec3d anchor = emitter.world ? inputs.anchor() : osg::Vec3d();
    const std::lock_guard lock(*_mutex);
    for (std::uint32_t index = 0; index < found; ++index) {
        const auto result = [&](int slot) { return interpreter.extra(slot)[index]; };
        const auto vector = [&](int slot) { return osg::Vec3f(result(slot), result(slot + 1), result(slot + 2)); };
        probed.extra(outcome::Dies)[touching[index]] = result(outcome::Dies);
        for (int slot = outcome::Count; slot < static_cast<int>(full.extraSize / arrayStride); ++slot)
            probed.extra(slot)[touching[index]] = result(slot);
        if (bitsOf(result(outcome::Stops)) != 0) stop = std::min(stop.value_or(1.0F), result(outcome::Moment));
        if (bitsOf(result(outcome::Strikes)) == 0) continue;
        const std::uint64_t id =
            joinId(gathered[stride * attribute::IdHigh + index], gathered[stride * attribute::IdLow + index]);
        hits.push_back(
            {0, id, result(outcome::Moment), anchor + osg::Vec3d(vector(outcome::Position)), vector(outcome::Normal)});
    }
}

} // namespace osgParticleLesson
