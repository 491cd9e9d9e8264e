#pragma once

#include "kernel/Inputs.h"

/// Kernels are recorded for a uniform wind. In a field, a step runs a rewritten copy that has the same columns, so a
/// field can come or go between any two steps, and costs nothing until it does.
namespace osgParticleLesson {

/// The number of inputs that kernels of that kind read. Those of a field follow the effect's own.
std::size_t inputCountFor(const CompiledEffect& compiled, WindKind kind);

/// `field` and `globe` may be null.
WindKind windKindOf(const PlacedWind* field, const Globe* globe);

/// Sets the inputs for a step in that wind. `field` may be null, and `place` is the emitters' in the world.
void setWindInputs(Inputs& inputs, const CompiledEffect& compiled, const osg::Vec3d& uniform,
                   const std::shared_ptr<const PlacedWind>& field, const Globe* globe, const osg::Vec3d& place,
                   double hostTime);

/// How much the wind at that place in the world differs from input::Wind.
osg::Vec3d findWindChange(const Inputs& inputs, const CompiledEffect& compiled, const Globe* globe,
                          const osg::Vec3d& place);

/// One of the emitter's update kernels, with the wind at each particle in place of input::Wind.
Kernel inWind(const CompiledEffect& compiled, const CompiledEmitter& emitter, const Kernel& update, WindKind kind);

inline Update inWind(const CompiledEffect& compiled, const CompiledEmitter& emitter, const Update& update,
                     WindKind kind) {
    return {inWind(compiled, emitter, update.quick, kind), inWind(compiled, emitter, update.full, kind)};
}

template <typename Derived, WindKind kind> struct DerivedInWind : Derived {
    explicit DerivedInWind(const CompiledEffect& compiled) : Derived(compiled, kind) {}
};

/// As CompiledEffect::derived(), for data whose constructor also takes a kind of wind.
template <typename Derived> const Derived& derivedFor(const CompiledEffect& compiled, WindKind kind) {
    switch (kind) {
    case WindKind::Flat: return compiled.derived<DerivedInWind<Derived, WindKind::Flat>>();
    case WindKind::GlobeProfile: return compiled.derived<DerivedInWind<Derived, WindKind::GlobeProfile>>();
    case WindKind::GlobeGrid: return compiled.derived<DerivedInWind<Derived, WindKind::GlobeGrid>>();
    case WindKind::Uniform: break;
    }
    return compiled.derived<Derived>();
}

} // namespace osgParticleLesson
