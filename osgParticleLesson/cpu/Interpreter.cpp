#include "cpu/Interpreter.h"

#include "base/Counters.h"
#include "collision/TriangleTree.h"
#include "cpu/PageStore.h"

#include <utility>

namespace osgParticleLesson {

namespace {

/// The results of one code's shared steps, and the steady inputs that gave them.
struct SharedValues {
    std::uint64_t serial = 0;
    std::vector<std::uint32_t> words;
    AlignedFloats values;
};

/// One thread's memory. It keeps the shared values of a few codes, so that their steady steps seldom run.
struct Workspace {
    AlignedFloats arrays;
    std::array<SharedValues, 32> recent;
};

} // namespace

Interpreter::Interpreter(const Code& code, const Inputs& inputs, Nesting nesting) : _code(code), _inputs(inputs) {
    thread_local const auto workspaces = std::make_unique<std::array<Workspace, 2>>();
    Workspace& workspace = (*workspaces)[static_cast<std::size_t>(nesting)];
    const std::size_t extraSize = std::max<std::size_t>(code.extraSize, widestVector);
    if (workspace.arrays.size() < extraSize + code.scratchSize)
        workspace.arrays = AlignedFloats(extraSize + code.scratchSize);
    _banks[Code::Extra] = workspace.arrays.data();
    _banks[Code::Scratch] = _banks[Code::Extra] + extraSize;
    _banks[Code::Constants] = const_cast<float*>(code.constants.data());
    _banks[Code::InputWords] = reinterpret_cast<float*>(const_cast<std::uint32_t*>(inputs.words()));

    SharedValues& shared = workspace.recent[code.serial % workspace.recent.size()];
    std::uint32_t changes = shared.serial == code.serial ? 0 : 1;
    if (changes != 0) {
        shared.serial = code.serial;
        shared.words.resize(code.steadyInputs.size());
        if (shared.values.size() < code.sharedSize) shared.values = AlignedFloats(code.sharedSize);
    }
    const std::uint32_t* const words = inputs.words();
    std::uint32_t* known = shared.words.data();
    for (const int number : code.steadyInputs) {
        const std::uint32_t word = words[number];
        changes |= std::exchange(*known++, word) ^ word;
    }
    _banks[Code::Shared] = shared.values.data();
    if (changes != 0 && !code.steadySteps.empty()) lanes::execute(code.steadySteps, _banks, 1);
    if (!code.sharedSteps.empty()) lanes::execute(code.sharedSteps, _banks, 1);
}

void Interpreter::run(const float* source, float* target, std::uint32_t count, const lanes::Upcoming& upcoming) {
    counters::add(counters::kernelLaunches, 1);
    _banks[Code::Source] = const_cast<float*>(source);
    _banks[Code::Target] = target;
    for (const Code::Call& call : _code.calls) {
        lanes::execute(call.stepsBefore, _banks, count);
        if (call.table) lookUp(call, count);
        else sweep(call, count);
    }
    if (!_code.linearMotion) return lanes::execute(_code.steps, _banks, count, upcoming);
    const PageShape& shape = _code.linearMotion->shape;
    lanes::execute(_code.steps, _banks, count, upcoming.from(std::size_t{shape.stride} * attribute::Age));
    const osg::Vec3f anchor = _inputs.anchor();
    _extent =
        lanes::runLinearMotion(*_code.linearMotion, _banks, count, shape.world ? anchor.ptr() : nullptr, upcoming);
}

float& Interpreter::at(const Code::Operand& operand, std::uint32_t index) const {
    return _banks[operand.bank][operand.offset + (operand.isArray() ? index : 0)];
}

void Interpreter::lookUp(const Code::Call& call, std::uint32_t count) const {
    const std::vector<float>& table = *call.table;
    for (std::uint32_t index = 0; index < count; ++index)
        at(call.results[0], index) =
            table[std::min<std::size_t>(bitsOf(at(call.operands[0], index)), table.size() - 1)];
}

void Interpreter::sweep(const Code::Call& call, std::uint32_t count) const {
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
