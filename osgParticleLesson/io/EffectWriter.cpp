#include "io/EffectText.h"
#include "io/Format.h"
#include "io/MeshText.h"
#include "model/Text.h"

#include <filesystem>

namespace osgParticleLesson {
namespace {

constexpr std::size_t longestLine = 100;

std::string indented(const std::string& lines) {
    std::string result;
    std::istringstream stream(lines);
    for (std::string line; std::getline(stream, line);) result += "  " + line + "\n";
    return result;
}

std::string asWord(const std::string& text) { return isName(text) ? text : quote(text); }

/// How a file in `to` names what a file in `from` calls `name`. Names that osgDB finds along its paths stay.
std::string rebased(const std::string& name, const std::string& from, const std::string& to) {
    namespace fs = std::filesystem;
    std::error_code error;
    if (from.empty() || to.empty() || from == to || fs::u8path(name).is_absolute()) return name;
    const fs::path target = fs::u8path(from) / fs::u8path(name);
    if (!fs::exists(target, error)) return name;
    return fs::proximate(target, fs::u8path(to), error).generic_u8string();
}

/// Long lists of colours and points go on one line each. The notation has two spaces between them.
std::string wrapped(std::string notation) {
    if (notation.size() <= longestLine) return notation;
    for (std::size_t gap = notation.find("  "); gap != std::string::npos; gap = notation.find("  ", gap + 3))
        if (!isNameStart(notation[gap + 2])) notation.insert(gap, "\n");
    return notation;
}

std::vector<std::string> writeFields(const Configurable& object, const std::string& from = {},
                                     const std::string& to = {}) {
    std::vector<std::string> fields;
    const auto add = [&](const std::string& name, const Value& value, bool isFile) {
        if (value.geometry) return fields.push_back(name + " {\n" + indented(writeMesh(*value.geometry)) + "}");
        fields.push_back(name + " " +
                         (value.numbers.empty() ? asWord(isFile ? rebased(value.text, from, to) : value.text)
                                                : wrapped(value.toString())));
    };
    for (const PropertyInfo& info : object.getProperties())
        if (object.getValues().count(info.name) > 0)
            add(info.name, object.get(info.name),
                info.type == PropertyInfo::Type::File || info.type == PropertyInfo::Type::Mesh);
    for (const auto& [name, value] : object.getValues())
        if (!object.findProperty(name)) add(name, value, false);
    return fields;
}

std::string asLines(const std::vector<std::string>& fields) {
    std::string lines;
    for (const std::string& field : fields) lines += field + "\n";
    return lines;
}

std::string writeHead(const std::string& keyword, const osg::Object& object) {
    return object.getName().empty() ? keyword : keyword + " " + quote(object.getName());
}

std::string writeModule(const Module& module, const std::string& from, const std::string& to) {
    const std::string head = writeHead(module.getType(), module);
    const std::vector<std::string> fields = writeFields(module, from, to);
    if (fields.empty()) return head + " { }\n";
    if (fields.size() == 1 && fields[0].size() <= longestLine && fields[0].find('\n') == std::string::npos)
        return head + " { " + fields[0] + " }\n";
    return head + " {\n" + indented(asLines(fields)) + "}\n";
}

std::string writeParameters(const std::vector<Parameter>& parameters) {
    std::string text;
    for (const Parameter& parameter : parameters)
        text += "parameter " + asWord(parameter.name) + " " + formatNumber(parameter.value) + " range " +
                formatNumber(parameter.minimum) + " " + formatNumber(parameter.maximum) +
                (parameter.help.empty() ? "" : " " + quote(parameter.help)) + "\n";
    return text;
}

std::string writeKey(const KeyBinding& key) {
    const bool triggers = key.operation == KeyBinding::Operation::Trigger;
    return "key " + quote(key.key) + " " +
           std::string(format::keyOperations.at(static_cast<std::size_t>(key.operation))) + " " + asWord(key.target) +
           (triggers ? "" : " " + formatNumber(key.amount)) + "\n";
}

std::string writeEmitterWith(const std::vector<Parameter>& parameters, const EmitterConfig& emitter,
                             const std::string& directory) {
    std::string text = writeParameters(parameters) + asLines(writeFields(emitter, emitter.getDirectory(), directory));
    for (const osg::ref_ptr<Module>& module : emitter.getModules())
        text += writeModule(*module, emitter.getDirectory(), directory);
    return text;
}

int versionOfFields(const Configurable& object) {
    int version = 1;
    for (const auto& [name, value] : object.getValues()) version = std::max(version, format::versionOf(name));
    return version;
}

} // namespace

int formatVersionOf(const EmitterConfig& emitter) {
    int version = versionOfFields(emitter);
    for (const osg::ref_ptr<Module>& module : emitter.getModules())
        version = std::max(version, versionOfFields(*module));
    return version;
}

int formatVersionOf(const Effect& effect) {
    int version = versionOfFields(effect);
    for (const osg::ref_ptr<EmitterConfig>& emitter : effect.getEmitters())
        version = std::max(version, formatVersionOf(*emitter));
    return version;
}

std::string writeEmitter(const EmitterConfig& emitter, const std::string& directory) {
    return writeEmitterWith(emitter.getStandaloneParameters(), emitter, directory);
}

std::string writeEffect(const Effect& effect, const std::string& directory) {
    std::string text = asLines(writeFields(effect)) + writeParameters(effect.getParameters());
    for (const KeyBinding& key : effect.getKeyBindings()) text += writeKey(key);
    for (const osg::ref_ptr<EmitterConfig>& emitter : effect.getEmitters())
        text += writeHead("emitter", *emitter) + " {\n" +
                indented(writeEmitterWith(emitter->getParameters(), *emitter, directory)) + "}\n";
    return text;
}

} // namespace osgParticleLesson
