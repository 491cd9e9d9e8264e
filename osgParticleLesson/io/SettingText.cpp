#include "io/SettingText.h"

#include "base/Text.h"
#include "settings/NodeKeys.h"

namespace osgParticleLesson {
namespace {

/// The words of the body's one statement, which must have that name. Otherwise there are none.
std::vector<std::string> wordsOf(const BodyReader& body, std::string_view name) {
    if (body.statements().size() != 1 || body.statements()[0].name != name) return {};
    return splitWords(body.statements()[0].arguments).value_or(std::vector<std::string>());
}

/// The words from `first` on. There are none if one is not a number.
std::vector<double> parseNumbers(const std::vector<std::string>& words, std::size_t first) {
    std::vector<double> numbers;
    for (std::size_t index = first; index < words.size(); ++index) {
        const std::optional<double> number = parseAnyNumber(words[index]);
        if (!number) return {};
        numbers.push_back(*number);
    }
    return numbers;
}

template <typename Numbers> std::string formatNumbers(const Numbers& numbers) {
    std::string text;
    for (const auto number : numbers) text += " " + formatNumber(number);
    return text + "\n";
}

} // namespace

std::string formatLink(const NodeLink& link) {
    const NodeLink::Saved saved = link.saved();
    std::string text = quote(saved.id) + " " + quote(saved.name);
    for (const std::size_t step : saved.route) text += " " + std::to_string(step);
    return text;
}

std::optional<NodeLink> parseLink(const std::vector<std::string>& words) {
    if (words.size() < 2) return std::nullopt;
    NodeLink::Saved saved{words[0], words[1], {}};
    for (std::size_t index = 2; index < words.size(); ++index) {
        const std::optional<std::size_t> step = parseCount(words[index]);
        if (!step) return std::nullopt;
        saved.route.push_back(*step);
    }
    return NodeLink(saved);
}

void readInto(BodyReader& body, NodeSetting& setting) {
    setting.numbers = parseNumbers(wordsOf(body, "value"), 0);
    if (setting.numbers.empty()) return body.fail(body.firstLine(), "a NodeSetting has one line: value NUMBER...");
    const auto isNan = [](double number) { return std::isnan(number); };
    for (const auto& [key, count] : {std::pair(windKey, 3U), {qualityKey, 1U}, {budgetKey, 2U}, {globeKey, 2U}})
        if (setting.getName() == key &&
            (setting.numbers.size() != count || std::any_of(setting.numbers.begin(), setting.numbers.end(), isNan)))
            body.fail(body.firstLine(),
                      std::string(key) + " takes " + std::to_string(count) + (count == 1 ? " number" : " numbers"));
}

void writeOut(osgDB::OutputStream& stream, const NodeSetting& setting) {
    writeBody(stream, "value" + formatNumbers(setting.numbers));
}

void readInto(BodyReader& body, SceneryLink& scenery) {
    if (const std::optional<NodeLink> link = parseLink(wordsOf(body, "node"))) scenery.link = *link;
    else body.fail(body.firstLine(), R"(a SceneryLink has one line: node "ID" "NAME" ROUTE...)");
}

void writeOut(osgDB::OutputStream& stream, const SceneryLink& scenery) {
    writeBody(stream, "node " + formatLink(scenery.link) + "\n");
}

void readInto(BodyReader& body, StateSetting& setting) {
    using Uniform = osg::Uniform;
    if (const std::vector<std::string> words = wordsOf(body, "text"); words.size() == 1)
        return setting.setText(words[0]);
    const std::vector<std::string> words = wordsOf(body, "value");
    const std::vector<double> numbers = parseNumbers(words, 1);
    const Uniform::Type type = numbers.empty() ? Uniform::UNDEFINED : Uniform::getTypeId(words[0]);
    const bool isWhole = type == Uniform::INT || type == Uniform::BOOL;
    const bool isFloat = Uniform::getInternalArrayType(type) == GL_FLOAT;
    if (!(isFloat || (isWhole && std::abs(numbers[0]) < 2147483648.0)) ||
        static_cast<int>(numbers.size()) != Uniform::getTypeNumComponents(type))
        return body.fail(body.firstLine(), R"(a StateSetting has one line: text "TEXT", or value TYPE NUMBER...)");
    setting.setType(type);
    setting.setNumElements(1);
    if (isWhole) setting.getIntArray()->front() = static_cast<int>(numbers[0]);
    else std::copy(numbers.begin(), numbers.end(), setting.getFloatArray()->begin());
}

void writeOut(osgDB::OutputStream& stream, const StateSetting& setting) {
    const std::string head = std::string("value ") + osg::Uniform::getTypename(setting.getType());
    writeBody(stream, setting.getFloatArray() ? head + formatNumbers(*setting.getFloatArray())
                      : setting.getIntArray() ? head + formatNumbers(*setting.getIntArray())
                                              : "text " + quote(setting.text()) + "\n");
}

} // namespace osgParticleLesson
