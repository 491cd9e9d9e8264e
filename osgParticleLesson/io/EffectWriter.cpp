#include "base/Text.h"
#include "formula/Notation.h"
#include "io/EffectText.h"
#include "io/Format.h"
#include "io/MeshText.h"
#include "io/PartUserData.h"
#include "io/RawValue.h"
#include "io/SavedFiles.h"
#include "model/Links.h"

#include <algorithm>
#include <tuple>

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

/// Long lists of colours and points go on one line each. The notation has two spaces between them. Only a line that
/// starts with a number continues a field.
std::string wrapped(std::string notation) {
    if (notation.size() <= longestLine) return notation;
    for (std::size_t gap = notation.find("  "); gap != std::string::npos; gap = notation.find("  ", gap + 3))
        if (notation.find_first_of("0123456789-.", gap) == gap + 2) notation.insert(gap, "\n");
    return notation;
}

std::string asLines(const std::vector<std::string>& fields) {
    std::string lines;
    for (const std::string& field : fields) lines += field + "\n";
    return lines;
}

std::string writeHead(const std::string& keyword, const osg::Object& object) {
    return object.getName().empty() ? keyword : keyword + " " + quote(object.getName());
}

/// Returns how many parameters from `first` on share one line: all the components of a vector or a colour, or else 1.
std::size_t countOnLine(const std::vector<Parameter>& parameters, std::size_t first) {
    const Parameter& own = parameters[first];
    for (const std::string_view letters : {vectorComponents, colorComponents}) {
        const auto belongs = [&](char letter, const Parameter& other) {
            return other.name == own.name.substr(0, own.name.find('.')) + '.' + letter &&
                   std::tie(other.minimum, other.maximum, other.help) == std::tie(own.minimum, own.maximum, own.help);
        };
        if (first + letters.size() <= parameters.size() && std::equal(letters.begin(), letters.end(), &own, belongs))
            return letters.size();
    }
    return 1;
}

std::string writeParameters(const std::vector<Parameter>& parameters) {
    std::string text;
    for (std::size_t next = 0; next < parameters.size();) {
        const Parameter& first = parameters[next];
        const std::size_t count = countOnLine(parameters, next);
        text += "parameter " + asWord(count > 1 ? first.name.substr(0, first.name.find('.')) : first.name);
        for (const std::size_t end = next + count; next < end; ++next)
            text += " " + formatNumber(parameters[next].value);
        text += " range " + formatNumber(first.minimum) + " " + formatNumber(first.maximum) +
                (first.help.empty() ? "" : " " + quote(first.help)) + "\n";
    }
    return text;
}

std::string writeKey(const KeyBinding& key) {
    const bool triggers = key.operation == KeyBinding::Operation::Trigger;
    return "key " + quote(key.key) + " " +
           std::string(format::keyOperations.at(static_cast<std::size_t>(key.operation))) + " " + asWord(key.target) +
           (triggers ? "" : " " + formatNumber(key.amount)) + "\n";
}

/// Makes the text of one object.
class EffectWriter {
public:
    explicit EffectWriter(osgDB::OutputStream& stream) : _stream(stream) {}

    std::string effectText(const Effect& effect) {
        std::string text = asLines(fieldsOf(effect, nullptr)) + writeParameters(effect.getParameters());
        for (const KeyBinding& key : effect.getKeyBindings()) text += writeKey(key);
        for (const osg::ref_ptr<EmitterConfig>& emitter : effect.getEmitters())
            text += writeHead("emitter", *emitter) + " {\n" +
                    indented(emitterText(*emitter, emitter->getParameters())) + "}\n";
        return text;
    }

    std::string emitterText(const EmitterConfig& emitter, const std::vector<Parameter>& parameters) {
        std::string text = writeParameters(parameters) + asLines(fieldsOf(emitter, &emitter));
        for (const osg::ref_ptr<Module>& module : emitter.getModules()) text += moduleText(*module, emitter);
        return text;
    }

private:
    std::vector<std::string> fieldsOf(const Configurable& object, const EmitterConfig* emitter) {
        std::vector<std::string> fields;
        for (const PropertyInfo& info : object.getProperties()) {
            const Value& own = object.get(info.name);
            if (object.getValues().count(info.name) == 0 || !hasNotation(own, &info)) continue;
            const auto kind = emitter ? EmitterFile::kindOf(info, own) : std::nullopt;
            const Value value = kind ? savedFormOf(*emitter, own.text, *kind, _stream) : own;
            fields.push_back(info.name + " " +
                             (value.geometry          ? "{\n" + indented(writeMesh(*value.geometry)) + "}"
                              : value.numbers.empty() ? asWord(value.text)
                                                      : wrapped(value.toString())));
        }
        for (const auto& [name, value] : object.getValues())
            if (!hasNotation(value, object.findProperty(name)))
                fields.push_back("raw " + quote(name) + " {\n" + indented(writeRawValue(value)) + "}");
        return fields;
    }

    std::string moduleText(const Module& module, const EmitterConfig& emitter) {
        const std::string head =
            writeHead(module.getInfo() ? module.getType() : "unknownModule " + quote(module.getType()), module);
        const std::vector<std::string> fields = fieldsOf(module, &emitter);
        if (fields.empty()) return head + " { }\n";
        if (fields.size() == 1 && fields[0].size() <= longestLine && fields[0].find('\n') == std::string::npos)
            return head + " { " + fields[0] + " }\n";
        return head + " {\n" + indented(asLines(fields)) + "}\n";
    }

    osgDB::OutputStream& _stream;
};

} // namespace

void writeOut(osgDB::OutputStream& stream, const EmitterConfig& emitter) {
    writeBody(stream, EffectWriter(stream).emitterText(emitter, emitter.getStandaloneParameters()),
              listUserData(emitter));
}

void writeOut(osgDB::OutputStream& stream, const Effect& effect) {
    const osg::ref_ptr<Effect> expanded =
        embedsFiles(stream) && hasLinks(effect) ? Expansion(effect, Check::ErrorsOnly).effect : nullptr;
    const Effect& saved = expanded ? *expanded : effect;
    writeBody(stream, EffectWriter(stream).effectText(saved), listUserData(saved));
}

} // namespace osgParticleLesson
