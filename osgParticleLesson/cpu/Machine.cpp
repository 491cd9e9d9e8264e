#include "cpu/Machine.h"

#include "cpu/PageStore.h"
#include "cpu/TriangleTree.h"

namespace osgParticleLesson {

Machine::Machine(const Code& code, const Inputs& inputs, Nesting nesting) : _code(code), _inputs(inputs) {
    const std::size_t extraSize = std::max<std::size_t>(code.extraSize, widestVector);
    thread_local std::array<AlignedFloats, 2> memories;
    AlignedFloats& memory = memories[static_cast<std::size_t>(nesting)];
    const std::size_t needed = extraSize + code.sharedSize + code.scratchSize;
    if (memory.size() < needed) memory = AlignedFloats(needed);

    _banks[Code::Extra] = memory.data();
    _banks[Code::Shared] = memory.data() + extraSize;
    _banks[Code::Scratch] = _banks[Code::Shared] + code.sharedSize;
    // Unused operands point at the first constant, so that bank is never null.
    _banks[Code::Constants] = code.constants.empty() ? memory.data() : const_cast<float*>(code.constants.data());
    if (!code.sharedSteps.empty()) lanes::execute(code.sharedSteps, _banks, inputs.words(), 1);
}

void Machine::run(const float* source, float* target, std::uint32_t count, const lanes::Upcoming& upcoming) {
    _banks[Code::Source] = const_cast<float*>(source);
    _banks[Code::Target] = target;
    for (const Code::Call& call : _code.calls) {
        lanes::execute(call.stepsBefore, _banks, nullptr, count);
        if (call.table) lookUp(call, count);
        else sweep(call, count);
    }
    lanes::execute(_code.steps, _banks, nullptr, count, upcoming);
}

float& Machine::at(const Code::Operand& operand, std::uint32_t index) const {
    return _banks[operand.bank][operand.offset + (operand.bank < Code::Scratch ? 0 : index)];
}

void Machine::lookUp(const Code::Call& call, std::uint32_t count) const {
    const std::vector<float>& table = *call.table;
    for (std::uint32_t index = 0; index < count; ++index)
        at(call.results[0], index) =
            table[std::min<std::size_t>(bitsOf(at(call.operands[0], index)), table.size() - 1)];
}

void Machine::sweep(const Code::Call& call, std::uint32_t count) const {
    const ColliderPose& pose = _inputs.collider(call.collider);
    const double scale = osg::Vec3d(pose.toMesh(0, 0), pose.toMesh(0, 1), pose.toMesh(0, 2)).length();
    const bool isMoved = !pose.toMesh.isIdentity();
    for (std::uint32_t index = 0; index < count; ++index) {
        const auto vector = [&](std::size_t first) {
            return osg::Vec3d(at(call.operands[first], index), at(call.operands[first + 1], index),
                              at(call.operands[first + 2], index));
        };
        const osg::Vec3d from = vector(0);
        const double skin =
            (skinAtOrigin + skinGrowth * std::max({std::abs(from.x()), std::abs(from.y()), std::abs(from.z())})) *
            scale;
        TriangleTree::Contact contact;
        if (pose.tree && isMoved)
            contact = pose.tree->sweep(osg::Matrixd::transform3x3(from, pose.toMesh) + pose.toMesh.getTrans(),
                                       osg::Matrixd::transform3x3(vector(3), pose.toMesh), skin);
        else if (pose.tree) contact = pose.tree->sweep(from, vector(3), skin);
        if (contact.share <= 1.0) {
            contact.normal = osg::Matrixd::transform3x3(pose.toMesh, contact.normal);
            contact.normal.normalize();
            contact.depth /= scale;
        }
        const std::array<double, 5> results{contact.share, contact.normal.x(), contact.normal.y(), contact.normal.z(),
                                            contact.depth};
        for (std::size_t which = 0; which < results.size(); ++which)
            at(call.results[which], index) = static_cast<float>(results[which]);
    }
}

} // namespace osgParticleLesson
