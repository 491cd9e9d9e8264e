#include <osgParticleLesson/CustomModule.h>

#include "base/Text.h"
#include "kernel/Recorder.h"
#include "model/Registry.h"
#include "model/ValueCheck.h"

#include <algorithm>

namespace osgParticleLesson {
namespace {

Float checked(Float number) {
    requireCurrent(number);
    return number;
}

Vec3 checked(const Vec3& vector) { return {checked(vector.x), checked(vector.y), checked(vector.z)}; }

} // namespace

const PropertyInfo& ParticleKernel::require(const char* property, PropertyInfo::Type type, const char* call) const {
    const int index = indexOfName(_info.properties, property);
    if (index < 0) throw KernelError(describeUnknown("property", property, namesOf(_info.properties)));
    const PropertyInfo& info = _info.properties[index];
    if (info.type != type && !(info.type == PropertyInfo::Type::Integer && type == PropertyInfo::Type::Number))
        throw KernelError(std::string(call) + "() cannot read " + cite(property) + ", which has another type");
    return info;
}

void ParticleKernel::require(ModuleInfo::Stage stage, const char* call) const {
    if (_info.stage != stage)
        throw KernelError(std::string(call) + "() is for " + (stage == ModuleInfo::Stage::Init ? "init" : "update") +
                          " modules");
}

Float ParticleKernel::number(const char* property) {
    require(property, PropertyInfo::Type::Number, "number");
    return _recorder.number(property);
}

Vec3 ParticleKernel::vector(const char* property) {
    require(property, PropertyInfo::Type::Vector, "vector");
    return _recorder.vector(property);
}

Rgba ParticleKernel::color(const char* property) {
    require(property, PropertyInfo::Type::Color, "color");
    return _recorder.color(property);
}

bool ParticleKernel::flag(const char* property) const {
    require(property, PropertyInfo::Type::Flag, "flag");
    return _recorder.value(property).toFlag();
}

bool ParticleKernel::isChosen(const char* property, const char* choice) const {
    const std::vector<std::string>& choices = require(property, PropertyInfo::Type::Choice, "isChosen").choices;
    if (std::find(choices.begin(), choices.end(), choice) == choices.end())
        throw KernelError(describeUnknown("choice", choice, choices));
    return _recorder.chosen(property, choice);
}

Float ParticleKernel::random() { return _recorder.random(); }

// While init modules run, the recorder's position and velocity are already in the emitter's coordinates.
Vec3 ParticleKernel::position() const {
    return _recorder.isAtBirth ? _recorder.position() : _recorder.positionInEmitter();
}

Vec3 ParticleKernel::velocity() const {
    return _recorder.isAtBirth ? _recorder.velocity() : _recorder.toEmitter(_recorder.velocity());
}

Vec3 ParticleKernel::up() const { return normalize(_recorder.toEmitter(_recorder.uprightAxes().z)); }

Rgba ParticleKernel::particleColor() const { return _recorder.particleColor(); }

Float ParticleKernel::size() const { return _recorder.size(); }

Float ParticleKernel::age() const { return _recorder.age; }

Float ParticleKernel::life() const { return _recorder.life(); }

void ParticleKernel::setPosition(const Vec3& position) {
    require(ModuleInfo::Stage::Init, "setPosition");
    _recorder.setPosition(checked(position));
}

void ParticleKernel::setLife(Float life) {
    require(ModuleInfo::Stage::Init, "setLife");
    _recorder.life() = checked(life);
}

void ParticleKernel::setVelocity(const Vec3& velocity) {
    _recorder.setVelocity(_recorder.isAtBirth ? checked(velocity) : _recorder.emitterAxes()(velocity));
}

void ParticleKernel::setParticleColor(const Rgba& color) {
    _recorder.setParticleColor({checked(color.r), checked(color.g), checked(color.b), checked(color.a)});
}

void ParticleKernel::setSize(Float size) { _recorder.size() = checked(size); }

void ParticleKernel::accelerate(const Vec3& acceleration) {
    require(ModuleInfo::Stage::Update, "accelerate");
    _recorder.motion.acceleration = _recorder.motion.acceleration + _recorder.emitterAxes()(acceleration);
}

void ParticleKernel::killWhere(Boolean condition) {
    require(ModuleInfo::Stage::Update, "killWhere");
    _recorder.dies = _recorder.dies | condition;
}

namespace {

std::size_t numbersInDefault(const PropertyInfo& property) {
    using Type = PropertyInfo::Type;
    const std::size_t given = property.defaultValue.numbers.size();
    switch (property.type) {
    case Type::Number:
    case Type::Integer: return 1;
    case Type::Vector: return 3;
    case Type::Color: return 4;
    case Type::Colors: return std::max<std::size_t>(given, 4);
    case Type::Numbers: return std::max<std::size_t>(given, 1);
    default: return 0;
    }
}

} // namespace

std::string registerModule(const ModuleInfo& info, std::function<void(ParticleKernel&)> kernel) {
    if (!isName(info.name) || info.name[0] < 'A' || info.name[0] > 'Z')
        return "a module's name has letters, digits and underscores, and starts with a capital";
    for (const char* const own : {"Name", "DataVariance", "UserDataContainer", "UserData", "UniqueID", "FormatVersion"})
        if (info.name == own) return cite(info.name) + " is a word of the file format";
    if (info.stage == ModuleInfo::Stage::Spawn || !kernel) return "it needs a kernel, and a stage other than Spawn";
    ModuleType type(info.name.c_str(), info.stage, info.help.c_str(), info.properties,
                    [kernel = std::move(kernel)](Recorder& recorder) {
                        const ModuleInfo& own =
                            *recorder.emitter.config.getModules()[recorder.moduleIndex()]->getInfo();
                        ParticleKernel particle(recorder, own);
                        try {
                            kernel(particle);
                        } catch (const std::exception& error) {
                            throw KernelError("the kernel of " + own.name + ": " + error.what());
                        }
                    });
    for (std::size_t index = 0; index < type.properties.size(); ++index) {
        const PropertyInfo& property = type.properties[index];
        if (!isName(property.name) || property.name == "raw" ||
            indexOfName(type.properties, property.name) != static_cast<int>(index))
            return cite(property.name) + " is no name for a property, or is taken";
        if (const std::size_t needed = numbersInDefault(property); property.defaultValue.numbers.size() != needed)
            return "the default of " + property.name + " must have " + std::to_string(needed) +
                   (needed == 1 ? " number" : " numbers") + " for its type";
        if (const std::string why = checkValue(property.defaultValue, property, {}).why; !why.empty())
            return "the default of " + property.name + ": " + why;
    }
    return addModuleType(std::move(type)) ? "" : "there is a module named " + cite(info.name) + " already";
}

} // namespace osgParticleLesson
