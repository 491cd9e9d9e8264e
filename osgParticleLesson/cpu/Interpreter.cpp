#include "cpu/Interpreter.h"

#include "base/Affine.h"
#include "base/AlignedFloats.h"
#include "base/Counters.h"
#include "collision/Collidable.h"
#include "wind/PlacedWind.h"

#include <numeric>
#include <utility>

namespace osgParticleLesson {

Interpreter::Interpreter(const Code& code, Nesting nesting) : _code(code) {
    thread_local std::array<AlignedFloats, 2> workspaces;
    AlignedFloats& workspace = workspaces[static_cast<std::size_t>(nesting)];
    if (const std::size_t size = std::accumulate(code.sizes.begin(), code.sizes.end(), std::size_t{arrayStride});
        workspace.size() < size)
        workspace = AlignedFloats(size);
    float* next = workspace.data();
    for (std::size_t bank = Code::Shared; bank < Code::BankCount; next += code.sizes[bank++]) _banks[bank] = next;
    _banks[Code::Constants] = const_cast<float*>(code.constants.data());
}

void Interpreter::loadInputs(Span<const lanes::Segment> segments, std::uint32_t count) {
    if (_code.packing == Packing::Lanes) {
        for (const lanes::Segment& segment : segments) {
            const std::uint32_t* const words = segment.inputs->words();
            float* const lanes = _banks[Code::Scratch] + segment.lane;
            // Each fill may overrun into the lanes of later segments.
            if (segment.count == 1)
                for (const Code::Input& input : _code.inputs) lanes[input.offset] = floatOf(words[input.number]);
            else
                for (const Code::Input& input : _code.inputs)
                    for (std::uint32_t first = 0; first < segment.count; first += 4)
                        std::fill_n(lanes + input.offset + first, 4, floatOf(words[input.number]));
        }
        return lanes::execute(_code.sharedLoops, _banks, launchLanes / blockLanes);
    }

    const Inputs* const only = segments.size() == 1 && count > launchLanes / 2 ? segments[0].inputs : nullptr;
    if (std::exchange(_sharedInputs, only) == only && only) return;
    for (const lanes::Segment& segment : segments) {
        const std::uint32_t* const words = segment.inputs->words();
        float* const blocks = _banks[Code::Shared] + segment.lane / blockLanes;
        if (segment.count <= 4 * blockLanes)
            for (const Code::Input& input : _code.inputs)
                std::fill_n(blocks + input.offset, 4, floatOf(words[input.number]));
        else
            for (const Code::Input& input : _code.inputs)
                std::fill_n(blocks + input.offset, launchLanes / blockLanes, floatOf(words[input.number]));
    }
    lanes::execute(_code.sharedLoops, _banks, (only ? launchLanes : count + blockLanes - 1) / blockLanes);
}

void Interpreter::run(Span<const lanes::Segment> segments) {
    counters::add(counters::kernelLaunches, 1);
    const lanes::Segment& last = segments[segments.size() - 1];
    const std::uint32_t count = last.lane + last.count;
    loadInputs(segments, count);
    for (const Code::Call& call : _code.calls) {
        lanes::execute(call.loopsBefore, _banks, count, &upcoming);
        if (call.op == Op::Fetch) lookUp(call, count);
        else
            for (const lanes::Segment& segment : segments)
                call.op == Op::Sweep ? sweep(call, segment) : sampleWind(call, segment);
    }
    if (!_code.loops.empty()) lanes::execute(_code.loops, _banks, count, &upcoming);
}

void Interpreter::lookUp(const Code::Call& call, std::uint32_t count) const {
    const std::vector<float>& table = *call.table;
    for (std::uint32_t index = 0; index < count; ++index)
        at(call.results[0], index) =
            table[std::min<std::size_t>(bitsOf(at(call.operands[0], index)), table.size() - 1)];
}

/// The place depends on the particle, so its three operands are arrays.
void Interpreter::sampleWind(const Code::Call& call, const lanes::Segment& segment) const {
    const auto operand = [&](std::size_t which) { return &at(call.operands[which], segment.lane); };
    const auto result = [&](std::size_t which) { return &at(call.results[which], segment.lane); };
    segment.inputs->windField()->table->sample({operand(0), operand(1), operand(2)}, *operand(3),
                                               {result(0), result(1), result(2)}, segment.count);
}

void Interpreter::sweep(const Code::Call& call, const lanes::Segment& segment) const {
    const ColliderPose& pose = segment.inputs->collider(call.collider);
    const double scale = xScaleOf(pose.toMesh);
    const bool isMoved = !pose.toMesh.isIdentity();
    for (std::uint32_t index = segment.lane; index < segment.lane + segment.count; ++index) {
        const auto vector = [&](std::size_t first) {
            return osg::Vec3d(at(call.operands[first], index), at(call.operands[first + 1], index),
                              at(call.operands[first + 2], index));
        };
        const osg::Vec3d from = vector(0);
        const double skin =
            (skinAtOrigin + skinGrowth * std::max({std::abs(from.x()), std::abs(from.y()), std::abs(from.z())})) *
            scale;
        Collidable::Contact contact;
        if (pose.geometry && isMoved)
            contact = pose.geometry->sweep(osg::Matrixd::transform3x3(from, pose.toMesh) + pose.toMesh.getTrans(),
                                           osg::Matrixd::transform3x3(vector(3), pose.toMesh), skin);
        else if (pose.geometry) contact = pose.geometry->sweep(from, vector(3), skin);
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
