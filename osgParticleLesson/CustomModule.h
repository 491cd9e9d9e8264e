#pragma once

#include <osgParticleLesson/Module.h>
#include <osgParticleLesson/Symbols.h>

#include <functional>

/// @file
/// Modules of your own; see docs/custom-modules.md.

namespace osgParticleLesson {

class Recorder;

/// One particle, as the kernel of a custom module sees it. Every vector that it takes or gives is in the emitter's
/// coordinates, in any stage and in local or world space. Units are metres and seconds.
///
/// A call that names a missing property, or that the module's stage does not allow, is an error in the diagnostics of
/// the effect's nodes.
class OSGPARTICLELESSON_EXPORT ParticleKernel {
public:
    /// @cond
    ParticleKernel(Recorder& recorder, const ModuleInfo& info) : _recorder(recorder), _info(info) {}
    /// @endcond

    /// @name The module's properties
    /// Their random ranges, curves and parameters are applied.
    /// @{

    symbols::Float number(const char* property); ///< A property of the type Number or Integer.
    symbols::Vec3 vector(const char* property);  ///< A property of the type Vector.
    symbols::Rgba color(const char* property);   ///< A property of the type Color.
    bool flag(const char* property) const;       ///< A property of the type Flag.

    /// Whether a property of the type Choice has that word.
    bool isChosen(const char* property, const char* choice) const;

    /// @}
    /// @name Reading the particle
    /// @{

    /// Uniform from 0 up to 1. Each call is a new number, which stays the same throughout a particle's life.
    symbols::Float random();

    symbols::Vec3 position() const;      ///< Measured from where the emitter is now.
    symbols::Vec3 velocity() const;      ///< Through the particle's space, along the emitter's present axes.
    symbols::Vec3 up() const;            ///< The unit vector against gravity: the world's +Z, or a globe's normal.
    symbols::Rgba particleColor() const; ///< As earlier modules have left it.
    symbols::Float size() const;         ///< Its width.
    symbols::Float age() const;          ///< It is 0 at birth.
    symbols::Float life() const;         ///< The age at which it dies.

    /// @}
    /// @name Changing the particle
    /// What a render module changes lasts for that picture only.
    /// @{

    void setPosition(const symbols::Vec3& position);    ///< For init modules.
    void setLife(symbols::Float life);                  ///< For init modules.
    void setVelocity(const symbols::Vec3& velocity);    ///< For any stage.
    void setParticleColor(const symbols::Rgba& color);  ///< For any stage.
    void setSize(symbols::Float size);                  ///< For any stage.
    void accelerate(const symbols::Vec3& acceleration); ///< For update modules. It adds to the step's other forces.
    void killWhere(symbols::Boolean condition);         ///< For update modules.

    /// @}

private:
    const PropertyInfo& require(const char* property, PropertyInfo::Type type, const char* call) const;
    void require(ModuleInfo::Stage stage, const char* call) const;

    Recorder& _recorder;
    const ModuleInfo& _info;
};

/// Adds a type of init, update or render module, which is then saved, edited and run on both back ends like any other.
/// Call it before a file that uses the type is loaded. `kernel` is kept for as long as the program runs. It is called
/// several times whenever an effect is compiled, in any thread, and must record the same each time.
/// Returns why the type is refused, or an empty string.
OSGPARTICLELESSON_EXPORT std::string registerModule(const ModuleInfo& info,
                                                    std::function<void(ParticleKernel&)> kernel);

} // namespace osgParticleLesson
