#include "kernel/Inputs.h"

#include "base/Affine.h"

namespace osgParticleLesson {

Inputs::Inputs(const CompiledEffect& compiled) : _words(compiled.inputCount()), _colliders(compiled.colliders.size()) {
    setPlacement({}, {}, 0.0, nullptr);
    for (const int axes : {input::WorldToView, input::LocalToView, input::UprightAtEye}) setAxes(axes, {});
    for (const int eye : {input::EyeInWorld, input::EyeInLocal}) setVector(eye, {0.0, 0.0, 1e12});
    setWord(input::Headroom, 1e30F);
}

/// Returns the time in the middle of the span, of which no more than one step forwards counts.
double Inputs::setTime(const CompiledEffect& compiled, std::int64_t step, double span, std::uint32_t seed) {
    const double time = static_cast<double>(step - 1) * compiled.step;
    _words[input::Step] = static_cast<std::uint32_t>(step);
    _words[input::Seed] = hashMix(seed);
    _words[input::Time] = bitsOf(static_cast<float>(time));
    _words[input::Span] = bitsOf(static_cast<float>(span));
    return time + std::clamp(span, 0.0, 1.0) * compiled.step / 2.0;
}

void Inputs::setClock(const CompiledEffect& compiled, std::int64_t step, double span, std::uint32_t seed) {
    const double middle = setTime(compiled, step, span, seed);
    std::size_t word = input::FirstParameter + compiled.parameters.size();
    for (const ComputedInput& compute : compiled.computedInputs) {
        if (compute) setWord(word, static_cast<float>(compute(middle, seed)));
        ++word;
    }
}

void Inputs::setFrameClock(const CompiledEffect& compiled, std::int64_t step, double span, std::uint32_t seed) {
    const double middle = setTime(compiled, step, span, seed);
    const std::size_t first = input::FirstParameter + compiled.parameters.size();
    for (const std::size_t index : compiled.computedInputsOfFrames)
        setWord(first + index, static_cast<float>(compiled.computedInputs[index](middle, seed)));
}

void Inputs::setParameters(const ParameterValues& values) {
    for (std::size_t index = 0; index < values.size(); ++index)
        _words[input::FirstParameter + index] = bitsOf(static_cast<float>(values[index]));
}

void Inputs::setPlacement(const osg::Matrixd& start, const osg::Matrixd& end, double seconds, const Globe* globe) {
    setPlacement(start, end, osg::Matrixd::inverse(end), seconds, globe);
}

void Inputs::setPlacement(const osg::Matrixd& start, const osg::Matrixd& end, const osg::Matrixd& inverse,
                          double seconds, const Globe* globe) {
    const osg::Vec3d cell = nearestAnchor(_focus.value_or(end.getTrans()));
    setVector(input::Anchor, cell);
    setVector(input::StartOrigin, start.getTrans() - cell);
    setVector(input::EndOrigin, end.getTrans() - cell);
    setAxes(input::StartAxes, start);
    setAxes(input::EndAxes, end);
    setVector(input::Velocity, seconds > 1e-9 ? (end.getTrans() - start.getTrans()) / seconds : osg::Vec3d());
    setAxes(input::InverseAxes, inverse);
    const osg::Matrixd upright = uprightAt(globe, end.getTrans());
    setAxes(input::UprightInWorld, upright);
    for (int row = 0; row < 3; ++row) {
        osg::Vec3d axis =
            osg::Matrixd::transform3x3(osg::Vec3d(upright(row, 0), upright(row, 1), upright(row, 2)), inverse);
        axis.normalize();
        setVector(input::UprightInLocal + 3 * row, axis);
    }
}

void Inputs::setPixelSize(const osg::Matrixd& worldToView, const osg::Matrixd& projection, double rows) {
    const double pixel = 2.0 / std::max(std::abs(projection(1, 1)) * rows, 1e-12);
    const bool isParallel = !isPerspectiveProjection(projection);
    setWord(input::PixelSize, isParallel ? static_cast<float>(pixel / worldToView.getScale().x()) : 0.0F);
    setWord(input::PixelSize + 1, isParallel ? 0.0F : static_cast<float>(pixel));
}

void Inputs::moveAnchorNear(const osg::Vec3d& place) {
    const osg::Vec3d move = nearestAnchor(place) - anchor();
    for (const int origin : {input::StartOrigin, input::EndOrigin}) setVector(origin, vector(origin) - move);
    setVector(input::Anchor, nearestAnchor(place));
    _focus = place;
}

void Inputs::setCollider(const ColliderUse& use, std::size_t number, const ColliderPose& pose,
                         const osg::Matrixd& movement) {
    _colliders[number] = pose;
    osg::Matrixd carry = movement;
    for (int axis = 0; axis < 3; ++axis) carry(axis, axis) -= 1.0;
    setAxes(use.firstInput, carry);
    setVector(use.firstInput + 9, carry.getTrans());
}

osg::Vec3d Inputs::vector(int first) const {
    return {floatOf(_words[first]), floatOf(_words[first + 1]), floatOf(_words[first + 2])};
}

void Inputs::setVector(int first, const osg::Vec3d& vector) {
    std::uint32_t* const words = &_words[first];
    for (int axis = 0; axis < 3; ++axis) words[axis] = bitsOf(static_cast<float>(vector[axis]));
}

void Inputs::setAxes(int first, const osg::Matrixd& matrix) {
    for (int row = 0; row < 3; ++row) setVector(first + 3 * row, {matrix(row, 0), matrix(row, 1), matrix(row, 2)});
}

} // namespace osgParticleLesson
