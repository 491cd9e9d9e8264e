#include "model/ContentKey.h"

#include "model/EmitterFile.h"
#include "model/Links.h"
#include "model/Mesh.h"

namespace osgParticleLesson {
namespace {

/// Every list and string is length-prefixed, so different contents cannot serialise to the same key.
class KeyWriter {
public:
    explicit KeyWriter(ContentKey& key) : _key(key) {}

    void addEffect(const Effect& effect) {
        addObject(effect, nullptr);
        addParameters(effect.getParameters());
        add(effect.getKeyBindings().size());
        for (const KeyBinding& binding : effect.getKeyBindings())
            add(binding.key, binding.operation, binding.target, binding.amount);
        add(effect.getEmitters().size());
        for (const osg::ref_ptr<EmitterConfig>& emitter : effect.getEmitters()) {
            addObject(*emitter, emitter);
            addParameters(emitter->getParameters());
            add(emitter->getName(), emitter->getModules().size());
            for (const osg::ref_ptr<Module>& module : emitter->getModules()) {
                add(module->getType(), module->getInfo() != nullptr, module->getName());
                addObject(*module, emitter);
            }
        }
    }

private:
    void addOne(const std::string& text) {
        addOne(text.size());
        _key.bytes += text;
    }
    template <typename Plain> void addOne(const Plain& plain) {
        _key.bytes.append(reinterpret_cast<const char*>(&plain), sizeof plain);
    }
    template <typename... Part> void add(const Part&... parts) { (addOne(parts), ...); }

    void addParameters(const std::vector<Parameter>& parameters) {
        add(parameters.size());
        for (const Parameter& each : parameters) add(each.name, each.value, each.minimum, each.maximum, each.help);
    }

    void addObject(const Configurable& object, const EmitterConfig* emitter) {
        add(object.getValues().size());
        for (const auto& [name, value] : object.getValues()) {
            add(name, value.text, value.numbers.size(), value.geometry.valid());
            for (const Scalar& number : value.numbers) addNumber(number);
            if (value.geometry) addMesh(gatherMesh(*value.geometry));
            const PropertyInfo* const info = object.findProperty(name);
            if (const auto kind = info && emitter ? EmitterFile::kindOf(*info, value) : std::nullopt)
                addFile(EmitterFile(*emitter, value.text, *kind));
        }
    }

    void addNumber(const Scalar& number) {
        add(number.source, number.low, number.high, number.axis, number.isSmooth, number.name, number.points.size(),
            number.arguments.size());
        for (const osg::Vec2d& point : number.points) add(point);
        for (const Scalar& argument : number.arguments) addNumber(argument);
    }

    void addMesh(const Mesh& mesh) {
        add(mesh.digest());
        _key.dataSize += mesh.bytes();
    }

    void addFile(const EmitterFile& file) {
        add(file.identity());
        _key.dataSize += file.size();
    }

    ContentKey& _key;
};

} // namespace

ContentKey::ContentKey(const Effect& effect) {
    if (!hasLinks(effect)) {
        KeyWriter(*this).addEffect(effect);
        return;
    }
    const Expansion expansion(effect, Check::ErrorsOnly);
    KeyWriter(*this).addEffect(expansion.effect ? *expansion.effect : effect);
    bytes += toString(diagnosticsOf(expansion.problems));
}

} // namespace osgParticleLesson
