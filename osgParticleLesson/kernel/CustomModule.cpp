#include <osgParticleLesson/experimental/CustomModule.h>

#include "base/Text.h"
#include "kernel/Recorder.h"
#include "model/Registry.h"
#include "model/ValueCheck.h"

namespace osgParticleLesson::experimental {
namespace {

bool hasNumbers(const Recorder& recorder, const char* property, std::size_t count) {
    return recorder.value(property).numbers.size() >= count;
}

} // namespace

Float ParticleKernel::number(const char* property) {
    return hasNumbers(_recorder, property, 1) ? _recorder.number(property) : Float();
}

Vec3 ParticleKernel::vector(const char* property) {
    return hasNumbers(_recorder, property, 3) ? _recorder.vector(property) : Vec3();
}

Rgba ParticleKernel::color(const char* property) {
    return hasNumbers(_recorder, property, 4) ? _recorder.color(property) : Rgba();
}

bool ParticleKernel::isChosen(const char* property, const char* choice) const {
    return _recorder.chosen(property, choice);
}

Float ParticleKernel::random() { return _recorder.random(); }

Vec3 ParticleKernel::positionInEmitter() const {
    return _recorder.isAtBirth ? _recorder.position() : _recorder.positionInEmitter();
}

Vec3 ParticleKernel::velocity() const { return _recorder.velocity(); }

Rgba ParticleKernel::particleColor() const { return _recorder.particleColor(); }

Float ParticleKernel::size() const { return _recorder.size(); }

Float ParticleKernel::age() const { return _recorder.age; }

Float ParticleKernel::life() const { return _recorder.life(); }

void ParticleKernel::setPosition(const Vec3& position) { _recorder.setPosition(position); }

void ParticleKernel::setLife(Float life) { _recorder.life() = life; }

void ParticleKernel::setVelocity(const Vec3& velocity) { _recorder.setVelocity(velocity); }

void ParticleKernel::setParticleColor(const Rgba& color) { _recorder.setParticleColor(color); }

void ParticleKernel::setSize(Float size) { _recorder.size() = size; }

void ParticleKernel::accelerate(const Vec3& acceleration) {
    _recorder.motion.acceleration = _recorder.motion.acceleration + _recorder.emitterAxes()(acceleration);
}

void ParticleKernel::killWhere(Bool condition) { _recorder.dies = _recorder.dies | condition; }

std::string registerModule(const ModuleInfo& info, std::function<void(ParticleKernel&)> kernel) {
    if (!isName(info.name) || info.name[0] < 'A' || info.name[0] > 'Z')
        return "a module's name has letters, digits and underscores, and starts with a capital";
    if (info.stage == ModuleInfo::Stage::Spawn || !kernel) return "it needs a kernel, and a stage other than Spawn";
    ModuleType type(info.name.c_str(), info.stage, info.help.c_str(), info.properties,
                    [kernel = std::move(kernel)](Recorder& recorder) {
                        ParticleKernel particle(recorder);
                        kernel(particle);
                    });
    for (std::size_t index = 0; index < type.properties.size(); ++index) {
        const PropertyInfo& property = type.properties[index];
        if (!isName(property.name) || indexOfName(type.properties, property.name) != static_cast<int>(index))
            return cite(property.name) + " is no name for a property, or is taken";
        if (const std::string why = checkValue(property.defaultValue, property, {}); !why.empty())
            return "the default of " + property.name + ": " + why;
    }
    return addModuleType(std::move(type)) ? "" : "there is a module named " + cite(info.name) + " already";
}

} // namespace osgParticleLesson::experimental
