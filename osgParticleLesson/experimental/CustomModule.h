#pragma once

#include <osgParticleLesson/Module.h>
#include <osgParticleLesson/experimental/Symbols.h>

#include <functional>

namespace osgParticleLesson {

class Recorder;

namespace experimental {

/// One particle, as a module of your own sees it. Init modules work in the emitter's coordinates, and the others in its
/// space, local or world. Units are metres and seconds.
class OSGPARTICLELESSON_EXPORT ParticleKernel {
public:
    explicit ParticleKernel(Recorder& recorder) : _recorder(recorder) {}

    /// The module's own properties, with their ranges, curves and parameters applied. One that it lacks is 0.
    Float number(const char* property);
    Vec3 vector(const char* property);
    Rgba color(const char* property);
    bool isChosen(const char* property, const char* choice) const;

    /// From 0 up to 1. Each call is a new number, which stays the same throughout a particle's life.
    Float random();

    /// Measured from the emitter, along its axes.
    Vec3 positionInEmitter() const;
    Vec3 velocity() const;
    Rgba particleColor() const;
    Float size() const;
    Float age() const;
    Float life() const;

    /// For init modules.
    void setPosition(const Vec3& position);
    void setLife(Float life);

    void setVelocity(const Vec3& velocity);
    void setParticleColor(const Rgba& color);
    void setSize(Float size);

    /// For update modules. The acceleration is along the emitter's axes.
    void accelerate(const Vec3& acceleration);
    void killWhere(Bool condition);

private:
    Recorder& _recorder;
};

/// Adds a type of init, update or render module, which is then saved, edited and run on both back ends like any other.
/// `kernel` is called a few times whenever an effect is compiled, in any thread, and must record the same each time.
/// Returns why the type is refused, or nothing.
OSGPARTICLELESSON_EXPORT std::string registerModule(const ModuleInfo& info,
                                                    std::function<void(ParticleKernel&)> kernel);

} // namespace experimental

} // namespace osgParticleLesson
