#include "io/RawValue.h"

#include "base/Text.h"
#include "io/MeshText.h"
#include "model/Properties.h"

namespace osgParticleLesson {
namespace {

std::string writeRawScalar(const Scalar& scalar) {
    std::string text = "number " + quote(scalar.factor) + " " + quote(scalar.offset);
    for (const double member : {static_cast<double>(scalar.source), static_cast<double>(scalar.axis),
                                scalar.divides ? 1.0 : 0.0, scalar.low, scalar.high, scalar.scale})
        text += " " + formatNumber(member);
    for (const osg::Vec2d& point : scalar.points) text += " " + formatNumber(point.x()) + " " + formatNumber(point.y());
    return text + "\n";
}

std::optional<Scalar> readRawScalar(const std::vector<std::string>& words) {
    std::vector<double> members;
    for (std::size_t index = 2; index < words.size(); ++index) {
        const std::optional<double> member = parseAnyNumber(words[index]);
        if (!member) return std::nullopt;
        members.push_back(*member);
    }
    const auto isEnumerator = [](double number) { return number >= 0.0 && number <= 3.0; };
    if (members.size() < 6 || members.size() % 2 != 0 || !isEnumerator(members[0]) || !isEnumerator(members[1]))
        return std::nullopt;
    Scalar scalar(members[3]);
    scalar.factor = words[0];
    scalar.offset = words[1];
    scalar.source = static_cast<Scalar::Source>(static_cast<int>(members[0]));
    scalar.axis = static_cast<Scalar::Axis>(static_cast<int>(members[1]));
    scalar.divides = members[2] != 0.0;
    scalar.high = members[4];
    scalar.scale = members[5];
    for (std::size_t index = 6; index < members.size(); index += 2)
        scalar.points.emplace_back(members[index], members[index + 1]);
    return scalar;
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
    for (const Statement& member : block.children) {
        const std::vector<std::string> words = splitWords(member.arguments).value_or(std::vector<std::string>());
        const std::optional<Scalar> scalar = member.name == "number" ? readRawScalar(words) : std::nullopt;
        if (scalar) value.numbers.push_back(*scalar);
        else if (member.name == "text" && words.size() == 1) value.text = words[0];
        else if (member.name == "mesh" && member.hasBlock) value.geometry = readMesh(body, member);
        else body.fail(member.line, "raw: this line is damaged; replace the block with the field and a valid value");
    }
    return value;
}

} // namespace osgParticleLesson
