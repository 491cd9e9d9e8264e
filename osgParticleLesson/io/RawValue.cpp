#include "io/RawValue.h"

#include "base/Text.h"
#include "io/MeshText.h"
#include "model/Properties.h"

namespace osgParticleLesson {
namespace {

// Files hold these enumerations as numbers, so new members go last.
static_assert(static_cast<int>(Scalar::Source::Curve) == 3 && static_cast<int>(Scalar::Source::Function) == 5 &&
              static_cast<int>(Scalar::Axis::Formula) == 3);

/// A formula is written in postfix order, a node to a line: each takes its arguments from the numbers before it.
std::string writeRawScalar(const Scalar& scalar) {
    std::string text;
    for (const Scalar& argument : scalar.arguments) text += writeRawScalar(argument);
    text += "number " + quote(scalar.name);
    for (const double member :
         {static_cast<double>(scalar.source), static_cast<double>(scalar.axis), scalar.isSmooth ? 1.0 : 0.0, scalar.low,
          scalar.high, static_cast<double>(scalar.arguments.size())})
        text += " " + formatNumber(member);
    for (const osg::Vec2d& point : scalar.points) text += " " + formatNumber(point.x()) + " " + formatNumber(point.y());
    return text + "\n";
}

/// `heights` has that of each tree in `numbers`. Returns false if the line is damaged.
bool readRawScalar(const std::vector<std::string>& words, std::vector<Scalar>& numbers,
                   std::vector<std::size_t>& heights) {
    std::vector<double> members;
    for (std::size_t index = 1; index < words.size(); ++index) {
        const std::optional<double> member = parseAnyNumber(words[index]);
        if (!member) return false;
        members.push_back(*member);
    }
    const auto isUpTo = [](double number, auto last) { return number >= 0.0 && number <= static_cast<double>(last); };
    if (members.size() < 6 || members.size() % 2 != 0 || !isUpTo(members[0], Scalar::Source::Function) ||
        !isUpTo(members[1], Scalar::Axis::Formula) || !isUpTo(members[5], numbers.size()))
        return false;
    Scalar scalar(members[3]);
    scalar.name = words[0];
    scalar.source = static_cast<Scalar::Source>(static_cast<int>(members[0]));
    scalar.axis = static_cast<Scalar::Axis>(static_cast<int>(members[1]));
    scalar.isSmooth = members[2] != 0.0;
    scalar.high = members[4];
    for (std::size_t index = 6; index < members.size(); index += 2)
        scalar.points.emplace_back(members[index], members[index + 1]);
    const std::size_t first = numbers.size() - static_cast<std::size_t>(members[5]);
    std::size_t height = 1;
    for (std::size_t index = first; index < numbers.size(); ++index) {
        scalar.arguments.push_back(std::move(numbers[index]));
        height = std::max(height, heights[index] + 1);
    }
    numbers.resize(first);
    heights.resize(first);
    numbers.push_back(std::move(scalar));
    heights.push_back(height);
    return height <= 2 * Scalar::mostTerms;
}

} // namespace

bool hasNotation(const Value& value, const PropertyInfo* info) {
    if (!info) return false;
    if (property::holdsNumbers(*info)) return !value.numbers.empty() && Value::parse(value.toString()) == value;
    return value.numbers.empty() && (!value.geometry || (info->type == PropertyInfo::Type::Mesh && value.text.empty()));
}

std::string writeRawValue(const Value& value) {
    std::string text = value.text.empty() ? "" : "text " + quote(value.text) + "\n";
    for (const Scalar& scalar : value.numbers) text += writeRawScalar(scalar);
    return value.geometry ? text + "mesh {\n" + writeMesh(*value.geometry) + "}\n" : text;
}

Value readRawValue(BodyReader& body, const Statement& block) {
    Value value;
    std::vector<std::size_t> heights;
    for (const Statement& member : block.children) {
        const std::vector<std::string> words = splitWords(member.arguments).value_or(std::vector<std::string>());
        if (member.name == "number" && readRawScalar(words, value.numbers, heights)) continue;
        if (member.name == "text" && words.size() == 1) value.text = words[0];
        else if (member.name == "mesh" && member.hasBlock) value.geometry = readMesh(body, member);
        else {
            body.fail(member.line, "raw: this line is damaged; replace the block with the field and a valid value");
            return {};
        }
    }
    return value;
}

} // namespace osgParticleLesson
