#include "io/NodeText.h"

#include "base/Text.h"
#include "io/SettingText.h"
#include "kernel/Compilation.h"
#include "render/Material.h"
#include "scene/NodeHandle.h"
#include "scene/UpdateCallback.h"

#include <osgParticleLesson/ParticleDrawable.h>

#include <set>

namespace osgParticleLesson {
namespace {

/// Each reader of a setting returns an error message, or an empty string.
std::string readSeed(const std::vector<std::string>& words, ParticleNode& node) {
    const double seed = words.size() == 1 ? parseNumber(words[0]).value_or(-1.0) : -1.0;
    if (seed < 0.0 || seed > 4294967295.0 || std::floor(seed) != seed)
        return "it takes a whole number from 0 to 4294967295";
    node.setSeed(static_cast<std::uint32_t>(seed));
    return {};
}

template <void (ParticleNode::*set)(double)>
std::string readAmount(const std::vector<std::string>& words, ParticleNode& node) {
    const double amount = words.size() == 1 ? parseNumber(words[0]).value_or(-1.0) : -1.0;
    (node.*set)(amount);
    return amount < 0.0 ? "it takes a finite number from 0 up" : "";
}

/// In the order of ParticleNode::Backend.
const std::vector<std::string>& backendNames() {
    static const std::vector<std::string> names{"cpu", "gpu", "auto"};
    return names;
}

std::string readBackend(const std::vector<std::string>& words, ParticleNode& node) {
    const auto found = std::find(backendNames().begin(), backendNames().end(), words.size() == 1 ? words[0] : "");
    if (found == backendNames().end()) return "it takes " + listAlternatives(backendNames());
    node.setBackend(static_cast<ParticleNode::Backend>(found - backendNames().begin()));
    return {};
}

template <void (ParticleNode::*set)(bool)>
std::string readFlag(const std::vector<std::string>& words, ParticleNode& node) {
    if (words.size() != 1 || (words[0] != "true" && words[0] != "false")) return "it takes true or false";
    (node.*set)(words[0] == "true");
    return {};
}

std::string readStartTime(const std::vector<std::string>& words, ParticleNode& node) {
    node.setStartTime(words.size() == 1 ? parseNumber(words[0]) : std::nullopt);
    return node.getStartTime() ? "" : "it takes a finite number";
}

std::string readParameterValue(const std::vector<std::string>& words, ParticleNode& node) {
    const std::optional<double> value = words.size() == 2 ? parseNumber(words[1]) : std::nullopt;
    if (!value) return "it takes a parameter's name and a finite number";
    if (node.getEffect() && hasErrors(NodeHandle::of(node).first().player().compiled()->diagnostics)) {
        NodeHandle::of(node).first().player().keepParameter(words[0], *value);
        return {};
    }
    const bool isKnown = node.setParameter(words[0], *value);
    const std::vector<Parameter>& declared = NodeHandle::of(node).first().player().compiled()->parameters;
    if (!isKnown) return describeUnknown("parameter", words[0], namesOf(declared));
    if (node.getParameter(words[0]) == value) return {};
    const Parameter& parameter = declared[indexOfName(declared, words[0])];
    return words[0] + " " + words[1] + " is out of range; allowed: " + formatNumber(parameter.minimum) + " to " +
           formatNumber(parameter.maximum);
}

std::string readStopped(const std::vector<std::string>& words, ParticleNode& node) {
    if (words.size() != 1 || (words[0] != "true" && words[0] != "false")) return "it takes true or false";
    if (words[0] == "true") node.stop();
    return {};
}

std::string readMemoryLimit(const std::vector<std::string>& words, ParticleNode& node) {
    const std::optional<std::size_t> bytes = words.size() == 1 ? parseCount(words[0]) : std::nullopt;
    if (bytes) node.setMemoryLimit(*bytes);
    return bytes ? "" : "it takes a whole number of bytes";
}

std::string readCollider(const std::vector<std::string>& words, ParticleNode& node) {
    const std::optional<NodeLink> link = words.empty() ? std::nullopt : parseLink({words.begin() + 1, words.end()});
    if (link) NodeHandle::of(node).sites().first().colliders(node).restoreChoice(words[0], *link);
    return link ? "" : "it takes the collider's name, and its node's id, name and route";
}

struct Setting {
    std::string name;
    std::string (*read)(const std::vector<std::string>&, ParticleNode&);
};

void readSetting(BodyReader& body, const Statement& statement, ParticleNode& node) {
    static const std::vector<Setting> settings{{"seed", readSeed},
                                               {"backend", readBackend},
                                               {"speed", readAmount<&ParticleNode::setSpeed>},
                                               {"paused", readFlag<&ParticleNode::setPaused>},
                                               {"startTime", readStartTime},
                                               {"removesItself", readFlag<&ParticleNode::setRemovesItself>},
                                               {"sleepsWhileUnseen", readFlag<&ParticleNode::setSleepsWhileUnseen>},
                                               {"spawnsOnly", readFlag<&ParticleNode::setSpawnsOnly>},
                                               {"historyLength", readAmount<&ParticleNode::setHistoryLength>},
                                               {"priority", readAmount<&ParticleNode::setPriority>},
                                               {"keepsHits", readFlag<&ParticleNode::setKeepsHits>},
                                               {"stopped", readStopped},
                                               {"memoryLimit", readMemoryLimit},
                                               {"collider", readCollider},
                                               {"set", readParameterValue}};
    const int index = indexOfName(settings, statement.name);
    if (index < 0) {
        std::vector<std::string> allowed = namesOf(settings);
        allowed.insert(allowed.end(), {"effect", "child", "Name", "NodeMask"});
        return body.fail(statement.line, describeUnknown("field", statement.name, allowed));
    }
    const std::string why =
        settings[index].read(splitWords(statement.arguments).value_or(std::vector<std::string>()), node);
    if (!why.empty()) body.fail(statement.line, settings[index].name + ": " + why);
}

} // namespace

Diagnostics findUnreadableImages(const ParticleNode& node) {
    return Materials::of(*Compilation::of(node.getEffect())->compiled(), ParticleSource::cpu()).diagnostics;
}

void readInto(BodyReader& body, ParticleNode& node) {
    std::vector<const Statement*> settings;
    for (const Statement& statement : body.statements()) {
        if (statement.name == "effect") {
            const osg::ref_ptr<osg::Object> object = body.readNested(statement);
            auto* effect = dynamic_cast<Effect*>(object.get());
            if (!effect || node.getEffect())
                body.fail(statement.line, "effect: a node holds one osgParticleLesson::Effect, between braces");
            else node.setEffect(effect);
        } else if (statement.name == "child") {
            const osg::ref_ptr<osg::Object> object = body.readNested(statement);
            if (object && object->asNode() && object != &node) node.addChild(object->asNode());
            else body.fail(statement.line, "child: it takes one node, between braces");
        } else {
            settings.push_back(&statement);
        }
    }
    // A seed starts the effect again, which would undo a stop.
    std::stable_partition(settings.begin(), settings.end(),
                          [](const Statement* each) { return each->name != "stopped"; });
    std::set<std::string_view> given;
    for (const Statement* statement : settings) {
        if (statement->hasBlock) body.fail(statement->line, cite(statement->name) + " takes a value, not braces");
        else if (statement->name != "set" && statement->name != "collider" && !given.insert(statement->name).second)
            body.fail(statement->line, cite(statement->name) + " is given twice");
        else readSetting(body, *statement, node);
    }
    for (const Diagnostic& each : findUnreadableImages(node)) body.report(body.firstLine(), each);
    ensureUpdateCallback(node);
    internal::noteRead(node, body.options());
}

void writeOut(osgDB::OutputStream& stream, const ParticleNode& node) {
    // The effect may have been edited since the node's last update, so the node's own compilation may be stale.
    const std::shared_ptr<const CompiledEffect> compiled = Compilation::of(node.getEffect())->compiled();
    const Settings& settings = NodeHandle::of(node).first().player().settings();
    std::string text;
    if (settings.seed) text += "seed " + std::to_string(*settings.seed) + "\n";
    if (node.getSpeed() != 1.0) text += "speed " + formatNumber(node.getSpeed()) + "\n";
    if (node.getBackend() != ParticleNode::Backend::Cpu)
        text += "backend " + backendNames()[static_cast<std::size_t>(node.getBackend())] + "\n";
    if (node.isPaused()) text += "paused true\n";
    if (node.getStartTime()) text += "startTime " + formatNumber(*node.getStartTime()) + "\n";
    if (node.getRemovesItself()) text += "removesItself true\n";
    if (node.getSleepsWhileUnseen()) text += "sleepsWhileUnseen true\n";
    if (node.getSpawnsOnly()) text += "spawnsOnly true\n";
    if (node.getHistoryLength() > 0.0) text += "historyLength " + formatNumber(node.getHistoryLength()) + "\n";
    if (node.getPriority() != 1.0) text += "priority " + formatNumber(node.getPriority()) + "\n";
    if (node.getKeepsHits()) text += "keepsHits true\n";
    if (node.isStopped()) text += "stopped true\n";
    if (settings.memoryLimit != Settings().memoryLimit)
        text += "memoryLimit " + std::to_string(settings.memoryLimit) + "\n";
    for (const auto& [name, link] : NodeHandle::of(node).chosenColliders())
        text += "collider " + quote(name) + " " + formatLink(link) + "\n";
    // An effect with errors has no compiled parameters, and its node's values must outlast the errors.
    for (const auto& [name, value] : settings.parameters)
        if (compiled->parameters.empty() && hasErrors(compiled->diagnostics))
            text += "set " + quote(name) + " " + formatNumber(std::clamp(value, -1e300, 1e300)) + "\n";
    const ParameterValues values = settings.valuesFor(*compiled);
    for (std::size_t index = 0; index < values.size(); ++index)
        if (const std::string& name = compiled->parameters[index].name; settings.parameters.count(name) > 0)
            text += "set " + name + " " + formatNumber(values[index]) + "\n";

    std::vector<NestedObject> nested;
    if (node.getEffect()) nested.push_back({"effect", node.getEffect()});
    for (unsigned int index = 0; index < node.getNumChildren(); ++index)
        if (!dynamic_cast<const ParticleDrawable*>(node.getChild(index)))
            nested.push_back({"child", node.getChild(index)});
    writeBody(stream, text, nested);
}

} // namespace osgParticleLesson
