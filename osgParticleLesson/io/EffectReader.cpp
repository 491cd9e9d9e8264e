#include "base/Text.h"
#include "formula/Notation.h"
#include "io/EffectText.h"
#include "io/Format.h"
#include "io/MeshText.h"
#include "io/PartUserData.h"
#include "io/RawValue.h"
#include "model/EmitterFile.h"
#include "model/Properties.h"
#include "model/Validation.h"

#include <algorithm>

namespace osgParticleLesson {
namespace {

/// Builds objects from statements, and remembers the line of each field for what validation finds later.
class EffectReader {
public:
    explicit EffectReader(BodyReader& body) : _body(body) {}

    void readEffect(const std::vector<Statement>& statements, Effect& effect) {
        std::vector<Parameter> parameters;
        std::vector<KeyBinding> keys;
        for (const Statement& statement : statements) {
            if (statement.name == "parameter") readParameter(statement, effect, parameters);
            else if (statement.name == "key") readKey(statement, effect, keys);
            else if (statement.name == "emitter") readNamedEmitter(statement, *effect.addEmitter());
            else if (statement.name != userDataKeyword)
                readField(statement, effect, {"emitter", "parameter", "key", "Name"});
        }
        effect.setParameters(std::move(parameters));
        effect.setKeyBindings(std::move(keys));
    }

    void readEmitter(const std::vector<Statement>& statements, EmitterConfig& emitter) {
        std::vector<Parameter> parameters;
        emitter.setDirectory(_body.directory());
        for (const Statement& statement : statements) {
            if (statement.name == userDataKeyword && &statements == &_body.statements()) continue;
            const bool capital = !statement.name.empty() && statement.name[0] >= 'A' && statement.name[0] <= 'Z';
            if (statement.name == "parameter") readParameter(statement, emitter, parameters);
            else if (statement.name == "raw") readRawField(statement, emitter);
            else if (statement.name == "unknownModule") readUnknownModule(statement, emitter);
            else if (statement.hasBlock || (capital && statement.arguments.empty()))
                readModule(statement, *emitter.addModule(std::string(statement.name)));
            else readField(statement, emitter, {"parameter"});
        }
        emitter.setParameters(std::move(parameters));
        EmitterFile::keepOptions(emitter, _body.options());
    }

    void report(const std::vector<Problem>& problems) {
        for (const Problem& problem : problems) {
            const auto found = _lines.find({problem.object, problem.field});
            int line = found == _lines.end() ? _body.firstLine() : found->second;
            Diagnostic diagnostic = problem.diagnostic;
            if (const auto formula = _formulas.find({problem.object, problem.field}); formula != _formulas.end())
                line =
                    locate(*formula->second, findWord(formula->second->arguments, problem.culprit), diagnostic.message);
            _body.report(line, diagnostic);
        }
    }

private:
    /// Adds the column of a place in a statement's arguments to the message, and returns its line.
    int locate(const Statement& statement, std::size_t offset, std::string& message) const {
        if (statement.arguments.empty()) return statement.line;
        const char* const place = statement.arguments.data() + offset;
        if (_body.firstLine() > 0) message += " (column " + std::to_string(_body.columnOf(place)) + ")";
        return statement.line + static_cast<int>(std::count(statement.whole.data(), place, '\n'));
    }

    void readName(const Statement& statement, Configurable& object) {
        _lines[{&object, ""}] = statement.line;
        const std::optional<std::vector<std::string>> words = splitWords(statement.arguments);
        const bool quotedOrNone =
            statement.arguments.empty() || statement.arguments[0] == '"' || isName(statement.arguments);
        if (!words || words->size() > 1 || !quotedOrNone)
            _body.fail(statement.line,
                       cite(statement.name) + " takes a quoted name at most, and then its fields between braces");
        else if (!words->empty()) object.setName(words->front());
    }

    void readNamedEmitter(const Statement& statement, EmitterConfig& emitter) {
        readName(statement, emitter);
        readEmitter(statement.children, emitter);
    }

    void readModule(const Statement& statement, Module& module) {
        readName(statement, module);
        // The types of its fields are unknown, so they could not be kept.
        if (!module.getInfo()) return _body.refuse();
        for (const Statement& field : statement.children) readField(field, module, {});
    }

    /// Reads a module whose type was unknown when it was saved.
    void readUnknownModule(const Statement& statement, EmitterConfig& emitter) {
        const std::vector<std::string> words = splitWords(statement.arguments).value_or(std::vector<std::string>());
        if (words.empty() || words.size() > 2)
            return _body.fail(statement.line, "unknownModule takes a quoted type, and a quoted name at most");
        Module& module = *emitter.addModule(words[0]);
        if (words.size() == 2) module.setName(words[1]);
        _lines[{&module, ""}] = statement.line;
        for (const Statement& field : statement.children) readField(field, module, {});
    }

    void readRawField(const Statement& statement, Configurable& object) {
        const std::optional<std::vector<std::string>> words = splitWords(statement.arguments);
        if (!words || words->size() != 1 || !statement.hasBlock)
            return _body.fail(statement.line, "raw takes a field's quoted name, and then a block");
        _lines[{&object, words->front()}] = statement.line;
        object.set(words->front(), readRawValue(_body, statement));
    }

    void readField(const Statement& statement, Configurable& object, const std::vector<std::string>& keywords) {
        if (statement.name == "raw") return readRawField(statement, object);
        const std::string name(statement.name);
        const PropertyInfo* info = object.findProperty(name);
        const auto fail = [&](const std::string& why) { _body.fail(statement.line, name + ": " + why); };
        if (!info) {
            std::vector<std::string> allowed = namesOf(object.getProperties());
            allowed.insert(allowed.end(), keywords.begin(), keywords.end());
            return _body.fail(statement.line, describeUnknown("field", name, allowed));
        }
        if (statement.hasBlock && info->type != PropertyInfo::Type::Mesh) return fail("it takes a value, not braces");
        if (!_lines.emplace(std::pair(&object, name), statement.line).second) return fail("it is given twice");
        if (statement.hasBlock) return object.set(name, readMesh(_body, statement).get());
        if (property::holdsNumbers(*info)) {
            NotationError error;
            const std::optional<Value> value = parseNotation(statement.arguments, error);
            _formulas[{&object, name}] = &statement;
            if (value) return object.set(name, *value);
            const int line = locate(statement, error.offset, error.why);
            return _body.fail(line, name + ": " + error.why);
        }
        const std::optional<std::vector<std::string>> words = splitWords(statement.arguments);
        if (!words || words->size() != 1) return fail("it takes one word, or text in double quotes");
        object.set(name, words->front());
    }

    /// Reads the words from `first` on into `numbers`, and reports the first that is not one.
    bool readNumbers(const Statement& statement, const std::vector<std::string>& words, std::size_t first,
                     std::initializer_list<double*> numbers) {
        for (double* number : numbers) {
            const std::optional<double> parsed = parseAnyNumber(words[first]);
            if (!parsed) {
                _body.fail(statement.line, std::string(statement.name) + " " + cite(words[0]) + ": " +
                                               cite(words[first]) + " is not a finite number");
                return false;
            }
            *number = *parsed;
            ++first;
        }
        return true;
    }

    void readParameter(const Statement& statement, const Configurable& owner, std::vector<Parameter>& parameters) {
        const std::vector<std::string> words = splitWords(statement.arguments).value_or(std::vector<std::string>());
        const auto range = static_cast<std::size_t>(
            words.empty() ? 0 : std::find(words.begin() + 1, words.end(), "range") - words.begin());
        const std::string_view components = range == 4 ? vectorComponents : range == 5 ? colorComponents : "";
        if (statement.hasBlock || (range != 2 && components.empty()) || words.size() < range + 3 ||
            words.size() > range + 4)
            return _body.fail(statement.line,
                              "a parameter is written: parameter NAME DEFAULT range LOWEST HIGHEST \"optional help\"; "
                              "the default of a vector has three numbers, and that of a colour four");
        for (std::size_t part = 1; part < range; ++part) {
            Parameter parameter{words[0], 0.0, 0.0, 0.0, words.size() == range + 4 ? words.back() : ""};
            if (!components.empty()) parameter.name += {'.', components[part - 1]};
            if (!readNumbers(statement, words, part, {&parameter.value}) ||
                !readNumbers(statement, words, range + 1, {&parameter.minimum, &parameter.maximum}))
                return;
            _lines[{&owner, listField("parameter", parameters.size())}] = statement.line;
            parameters.push_back(parameter);
        }
    }

    void readKey(const Statement& statement, const Effect& owner, std::vector<KeyBinding>& keys) {
        const std::vector<std::string> words = splitWords(statement.arguments).value_or(std::vector<std::string>());
        const auto& operations = format::keyOperations;
        const auto* const operation = std::find(operations.begin(), operations.end(), words.size() > 1 ? words[1] : "");
        const bool triggers = operation != operations.end() && *operation == "trigger";
        if (statement.hasBlock || operation == operations.end() || words.size() != (triggers ? 3 : 4))
            return _body.fail(statement.line,
                              "a key is written: key KEY add|set|cycle PARAMETER AMOUNT, or key KEY trigger ACTION");
        KeyBinding key{words[0], static_cast<KeyBinding::Operation>(operation - operations.begin()), words[2], 0.0};
        if (!triggers && !readNumbers(statement, words, 3, {&key.amount})) return;
        _lines[{&owner, listField("key", keys.size())}] = statement.line;
        keys.push_back(key);
    }

    BodyReader& _body;
    std::map<std::pair<const Configurable*, std::string>, int> _lines;
    std::map<std::pair<const Configurable*, std::string>, const Statement*> _formulas;
};

} // namespace

void readInto(BodyReader& body, Effect& effect) {
    EffectReader reader(body);
    reader.readEffect(body.statements(), effect);
    readUserData(body, effect);
    reader.report(findProblems(effect));
}

void readInto(BodyReader& body, EmitterConfig& emitter) {
    EffectReader reader(body);
    reader.readEmitter(body.statements(), emitter);
    readUserData(body, emitter);
    reader.report(findProblems(emitter));
}

} // namespace osgParticleLesson
