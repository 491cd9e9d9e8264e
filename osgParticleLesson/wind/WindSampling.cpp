#include "wind/WindSampling.h"

#include "kernel/Geodesy.h"
#include "kernel/Recorder.h"
#include "kernel/Rewriting.h"
#include "wind/PlacedWind.h"

namespace osgParticleLesson {
namespace {

/// These follow the `geodesy` inputs.
namespace windInput {
enum : int {
    Cell = geodesy::Count, ///< The reference's column and row.
    CellScale = Cell + 2,  ///< As in PlacedWind::Mapping, and so are the next three.
    Height = CellScale + 2,
    Period,
    Middle,
    PerPeriod, ///< 0 if there is no period.
    Slice,
    Uniform, ///< The wind that is added to the field.
    Count = Uniform + 3
};
} // namespace windInput

/// The stored attributes of a particle, before its step.
struct StoredParticle {
    Float operator[](int index) const {
        const Layout::Attribute& each = layout.attributes[index];
        return each.constant ? Float(*each.constant) : Float(load(Op::Attribute, each.column));
    }
    Vec3 vector(int first) const { return {(*this)[first], (*this)[first + 1], (*this)[first + 2]}; }

    const Layout& layout;
};

/// Where forces are sampled: in the middle of a step, or at the turn of a long one.
GroundPlace findSampledPlace(const CompiledEffect& compiled, const CompiledEmitter& emitter) {
    const StoredParticle stored{emitter.layout};
    const Float age = stored[attribute::Age];
    const Float steps = emitter.stepMultiple > 1 ? clamp(age, 0.0, emitter.stepMultiple) : min(age + 1.0, 1.0) * 0.5;
    const Vec3 position =
        stored.vector(attribute::Position) + stored.vector(attribute::Velocity) * (steps * compiled.step);
    const auto first = static_cast<int>(compiled.inputCount());
    if (emitter.world) return {first, stored.vector(attribute::Anchor), position};
    return {first, Recorder::inputVector(input::Anchor),
            Recorder::inputVector(input::EndOrigin) + Recorder::inputAxes(input::EndAxes)(position)};
}

/// In the world, the axes along which the kernel takes its wind; see Recorder::uprightAxes().
Axes findWindAxes(const CompiledEffect& compiled, const CompiledEmitter& emitter) {
    const Axes own = Recorder::inputAxes(input::UprightInWorld);
    if (!compiled.variant.spawns) return own;
    const StoredParticle stored{emitter.layout};
    const Boolean isSpawned = stored[attribute::FirstOwn + spawned::Time] >= 0.0;
    const Vec3 east = select(isSpawned, stored.vector(attribute::FirstOwn + spawned::East), own.x);
    const Vec3 up = select(isSpawned, stored.vector(attribute::FirstOwn + spawned::Up), own.z);
    return {east, cross(up, east), up};
}

Vec3 recordWind(const CompiledEffect& compiled, const CompiledEmitter& emitter, WindKind kind) {
    const GroundPlace place = findSampledPlace(compiled, emitter);
    const bool isFlat = kind == WindKind::Flat;
    const Float height = isFlat ? place.heightOverPlane() + place.input(windInput::Height) : place.heightOverGlobe();

    // A profile has one cell, which any place gives.
    Float column = height;
    Float row = height;
    if (kind != WindKind::GlobeProfile) {
        column = (isFlat ? place.offset().x : place.longitudeChange()) * place.input(windInput::CellScale) +
                 place.input(windInput::Cell);
        row = (isFlat ? place.offset().y : place.latitudeChange()) * place.input(windInput::CellScale + 1) +
              place.input(windInput::Cell + 1);
        const Float perPeriod = place.input(windInput::PerPeriod);
        column = column - floor(column * perPeriod + (0.5 - place.input(windInput::Middle) * perPeriod)) *
                              place.input(windInput::Period);
    }
    const Recorded sample = instruct(Op::Sample, Type::Contact, {column, row, height, place.input(windInput::Slice)});
    const auto part = [&](std::uint32_t which) {
        return Float(instruct(Op::ContactField, Type::Float, {sample.symbol}, which));
    };
    Vec3 wind{part(0), part(1), part(2)};
    if (!isFlat) {
        const Axes axes = findWindAxes(compiled, emitter);
        wind = Axes{place.toFrame(axes.x), place.toFrame(axes.y), place.toFrame(axes.z)}.along(place.upright()(wind));
    }
    return wind + Recorder::inputVector(static_cast<int>(compiled.inputCount()) + windInput::Uniform);
}

} // namespace

std::size_t inputCountFor(const CompiledEffect& compiled, WindKind kind) {
    return compiled.inputCount() + (kind == WindKind::Uniform ? 0 : windInput::Count);
}

WindKind windKindOf(const PlacedWind* field, const Globe* globe) {
    if (!field) return WindKind::Uniform;
    return !isRound(globe) ? WindKind::Flat : field->table->isProfile() ? WindKind::GlobeProfile : WindKind::GlobeGrid;
}

void setWindInputs(Inputs& inputs, const CompiledEffect& compiled, const osg::Vec3d& uniform,
                   const std::shared_ptr<const PlacedWind>& field, const Globe* globe, const osg::Vec3d& place,
                   double hostTime) {
    const WindKind kind = windKindOf(field.get(), globe);
    inputs.setWindField(field, kind, inputCountFor(compiled, kind));
    if (!field) return inputs.setVector(input::Wind, uniform);

    const auto first = static_cast<int>(compiled.inputCount());
    const auto set = [&](int which, double value) { inputs.setWord(first + which, static_cast<float>(value)); };
    const osg::Vec3d reference = setGeodesyInputs(inputs, first, globe, place);
    const PlacedWind::Mapping mapping = field->mappingFor(isRound(globe));
    const osg::Vec2d cell = mapping({reference.x(), reference.y()});
    for (int axis = 0; axis < 2; ++axis) {
        set(windInput::Cell + axis, cell[axis]);
        set(windInput::CellScale + axis, mapping.scale[axis]);
    }
    set(windInput::Height, mapping.height);
    set(windInput::Period, mapping.period);
    set(windInput::Middle, mapping.middle);
    set(windInput::PerPeriod, mapping.period > 0.0 ? 1.0 / mapping.period : 0.0);
    const float slice = field->table->sliceAt(hostTime - field->startTime);
    set(windInput::Slice, slice);
    inputs.setVector(first + windInput::Uniform, uniform);

    // Marks, weather and births take the wind at the emitters.
    inputs.setVector(input::Wind, uniform + field->at(globe, place, slice));
}

osg::Vec3d findWindChange(const Inputs& inputs, const CompiledEffect& compiled, const Globe* globe,
                          const osg::Vec3d& place) {
    if (!inputs.windField()) return {};
    const auto first = static_cast<int>(compiled.inputCount());
    return inputs.windField()->at(globe, place, floatOf(inputs.words()[first + windInput::Slice])) +
           inputs.vector(first + windInput::Uniform) - inputs.vector(input::Wind);
}

Kernel inWind(const CompiledEffect& compiled, const CompiledEmitter& emitter, const Kernel& update, WindKind kind) {
    // Weather that fills a volume is not drawn where it is simulated; see the module Wrap.
    if (kind == WindKind::Uniform || update.code.empty() || (emitter.look.isEverywhere && !emitter.look.isLevel))
        return update;
    return replaceInputs(update, input::Wind, [&] {
        const Vec3 wind = recordWind(compiled, emitter, kind);
        return std::vector{wind.x.index, wind.y.index, wind.z.index};
    });
}

} // namespace osgParticleLesson
