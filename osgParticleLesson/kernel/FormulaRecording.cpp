#include "kernel/FormulaRecording.h"

#include "kernel/Geodesy.h"
#include "model/Properties.h"

namespace osgParticleLesson {
namespace {

Float heightOf(Recorder& particle, const Vec3& anchor, const Vec3& position) {
    const int first = particle.emitter.reserveGeodesy();
    if (particle.emitter.world || particle.isAtEye) return GroundPlace(first, anchor, position).height();
    return GroundPlace(first, Recorder::inputVector(input::Anchor),
                       Recorder::inputVector(input::EndOrigin) + Recorder::inputAxes(input::EndAxes)(position))
        .height();
}

/// Of a point in the emitter's coordinates.
Float heightInEmitter(Recorder& particle, const Vec3& point) {
    const Placement placed = particle.placement();
    return heightOf(particle, placed.anchor, placed.endOrigin + placed.end(point + particle.origin()));
}

Float particleHeight(Recorder& particle) {
    if (!particle.isAtBirth) return heightOf(particle, particle.vectorAt(attribute::Anchor), particle.position());
    if (!particle.birthplace) return heightInEmitter(particle, particle.position());
    return heightOf(particle, particle.birthplace->first,
                    particle.birthplace->second + particle.emitterAxes()(particle.position()));
}

Float nodeScale() { return length(Recorder::inputVector(input::EndAxes)); }

Float distanceFromEye(const Recorder& particle) {
    return length(particle.fromEye()) * (particle.emitter.look.inWorld ? Float(1.0) : nodeScale());
}

Float componentOf(const Vec3& vector, int axis) { return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z; }

/// Each is within the range that formulas assume, at least where leaving it could give a NaN.
Float recordInput(Recorder& particle, FormulaInput which) {
    switch (which) {
    case FormulaInput::Time: return max(particle.time, 0.0);
    case FormulaInput::EmitterSpeed: return min(length(Recorder::inputVector(input::Velocity)), property::large);
    case FormulaInput::EmitterHeight: return heightInEmitter(particle, {});
    case FormulaInput::Age: return max(particle.age, 0.0);
    case FormulaInput::Life: return clamp(particle.age * (1.0 / max(particle.life(), 1e-9)), 0.0, 1.0);
    case FormulaInput::Lifetime: return particle.life();
    case FormulaInput::Speed: return length(particle.velocity());
    case FormulaInput::Size: return particle.size();
    case FormulaInput::Height: return particleHeight(particle);
    case FormulaInput::Distance: {
        const Float pixel = Float(load(Op::Input, input::PixelSize)) + load(Op::Input, input::PixelSize + 1);
        return select(pixel > 0.0, min(distanceFromEye(particle), property::large), 0.0);
    }
    case FormulaInput::Pixels: return pixelsOf(particle, particle.size());
    default: break;
    }
    const int component = static_cast<int>(which) - static_cast<int>(FormulaInput::Position);
    if (component < 3)
        return componentOf(particle.isAtBirth ? particle.position() : particle.positionInEmitter(), component);
    return componentOf(particle.isAtBirth ? particle.velocity() : particle.toEmitter(particle.velocity()),
                       component - 3);
}

/// The analysis of kernels knows nothing of what a parent or a trigger gives a value, so it is told the range.
Float recordValue(Recorder& particle, const terms::Node& node) {
    const Float value = particle.ownValue(node.name);
    return particle.isForBounds || particle.isAtBirth ? clamp(value, node.range.low, node.range.high) : value;
}

} // namespace

Float pixelsOf(const Recorder& particle, Float length) {
    const Float pixel = Float(load(Op::Input, input::PixelSize)) +
                        Float(load(Op::Input, input::PixelSize + 1)) * distanceFromEye(particle);
    return min(length * nodeScale() / max(pixel, 1e-12), property::large);
}

Float recordFormula(Recorder& particle, const Formula& formula, const std::function<Float(std::uint32_t)>& chance) {
    using terms::Primitive;
    std::vector<Float> results;
    const auto record = [&](const terms::Node& node) -> Float {
        const auto argument = [&](std::size_t which) { return results[node.arguments.at(which)]; };
        switch (node.primitive) {
        case Primitive::Constant: break;
        case Primitive::Parameter: return load(Op::Input, input::FirstParameter + node.index);
        case Primitive::Input: return recordInput(particle, static_cast<FormulaInput>(node.index));
        case Primitive::Value: return recordValue(particle, node);
        case Primitive::Chance: return chance(node.index);
        case Primitive::Add: return argument(0) + argument(1);
        case Primitive::Subtract: return argument(0) - argument(1);
        case Primitive::Multiply: return argument(0) * argument(1);
        case Primitive::Divide: return argument(0) / argument(1);
        case Primitive::Min: return min(argument(0), argument(1));
        case Primitive::Max: return max(argument(0), argument(1));
        case Primitive::Abs: return abs(argument(0));
        case Primitive::Sqrt: return sqrt(argument(0));
        case Primitive::Floor: return floor(argument(0));
        case Primitive::Sine: return sinTurns(argument(0));
        case Primitive::Exp: return exp(argument(0));
        case Primitive::Log: return log(argument(0));
        case Primitive::Lattice: return unit(hash(toUint(argument(0)), 1U));
        case Primitive::IfLess: return select(argument(0) < argument(1), argument(2), argument(3));
        }
        return node.range.low;
    };
    for (const terms::Node& node : formula.nodes()) results.push_back(record(node));

    // The formula's own range may be tighter than the analysis of its kernel finds.
    return particle.isForBounds ? clamp(results.back(), formula.range().low, formula.range().high) : results.back();
}

} // namespace osgParticleLesson
