#include "model/Properties.h"

#include <algorithm>

namespace osgParticleLesson::property {
namespace {

using Type = PropertyInfo::Type;
using Variation = PropertyInfo::Variation;

/// Colours above 1 serve additive light and floating-point frame buffers.
constexpr Limits channel{0.0, 100.0, ""};

PropertyInfo describe(const char* name, Type type, Value initial, const Limits& limits, const char* help,
                      Variation variation = Variation::Fixed) {
    return {name, type, std::move(initial), limits.low, limits.high, limits.unit, help, {}, variation};
}

} // namespace

PropertyInfo number(const char* name, double initial, const Limits& limits, const char* help) {
    return describe(name, Type::Number, initial, limits, help, Variation::View);
}

PropertyInfo vector(const char* name, const osg::Vec3d& initial, const Limits& limits, const char* help) {
    return describe(name, Type::Vector, initial, limits, help, Variation::View);
}

PropertyInfo color(const char* name, const osg::Vec4d& initial, const char* help) {
    return describe(name, Type::Color, initial, channel, help, Variation::View);
}

PropertyInfo integer(const char* name, int initial, const Limits& limits, const char* help) {
    return describe(name, Type::Integer, initial, limits, help);
}

PropertyInfo colors(const char* name, const char* help) {
    return describe(name, Type::Colors, osg::Vec4d(1, 1, 1, 1), channel, help);
}

PropertyInfo flag(const char* name, bool initial, const char* help) {
    return describe(name, Type::Flag, initial, {}, help);
}

PropertyInfo text(const char* name, const char* help) { return describe(name, Type::Text, {}, {}, help); }

PropertyInfo file(const char* name, const char* help) { return describe(name, Type::File, {}, {}, help); }

PropertyInfo mesh(const char* name, const char* help) { return describe(name, Type::Mesh, "cube", {}, help); }

PropertyInfo effectFile(const char* name, const char* help) { return describe(name, Type::Effect, {}, {}, help); }

PropertyInfo numbers(const char* name, const char* help) {
    return describe(name, Type::Numbers, 0.0, {}, help, Variation::Parameters);
}

PropertyInfo choice(const char* name, std::vector<std::string> choices, const char* help) {
    PropertyInfo info = describe(name, Type::Choice, choices.at(0), {}, help);
    info.choices = std::move(choices);
    return info;
}

PropertyInfo limited(PropertyInfo info, Variation most) {
    info.variation = std::min(info.variation, most);
    return info;
}

PropertyInfo fixed(PropertyInfo info) { return limited(std::move(info), Variation::Fixed); }

PropertyInfo byParameters(PropertyInfo info) { return limited(std::move(info), Variation::Parameters); }

PropertyInfo leading(PropertyInfo info) {
    info.prominence = PropertyInfo::Prominence::Leading;
    return info;
}

PropertyInfo rare(PropertyInfo info) {
    info.prominence = PropertyInfo::Prominence::Rare;
    return info;
}

PropertyInfo onlyIf(bool (*isRelevant)(const Configurable&), PropertyInfo info) {
    info.isRelevant = isRelevant;
    return info;
}

bool holdsNumbers(const PropertyInfo& info) { return !info.defaultValue.numbers.empty(); }

} // namespace osgParticleLesson::property
