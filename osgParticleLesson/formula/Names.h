#pragma once

#include "base/Interval.h"

#include <osgParticleLesson/Configurable.h>

#include <array>
#include <cstdint>
#include <functional>
#include <set>

/// The names that formulas read.
namespace osgParticleLesson {

enum class FormulaInput : std::uint8_t {
    Time,
    EmitterSpeed,
    EmitterHeight,
    Age,
    Life,
    Lifetime,
    Speed,
    Size,
    Height,
    Position,
    Velocity = Position + 3,
    Distance = Velocity + 3,
    Pixels,
    Count
};

struct InputInfo {
    const char* name;     ///< A parameter or a value of this name hides it.
    const char* fullName; ///< Nothing can hide this one.
    PropertyInfo::Variation variation;
    Interval range;
};

const std::array<InputInfo, static_cast<std::size_t>(FormulaInput::Count)>& formulaInputs();

inline const InputInfo& infoOf(FormulaInput input) { return formulaInputs().at(static_cast<std::size_t>(input)); }

/// By either of its names.
std::optional<FormulaInput> findInput(std::string_view name);

/// A child reads its parent's value by this and the value's name.
inline constexpr std::string_view parentPrefix = "parent.";

/// What is declared where a formula stands.
struct FormulaScope {
    /// The input that the name means here, if it means one.
    std::optional<FormulaInput> inputOf(const std::string& name) const;

    /// The names that a field of that variation may read.
    std::vector<std::string> namesFor(PropertyInfo::Variation variation) const;

    std::vector<Parameter> parameters;

    /// The particles' own values, and under `parentPrefix` those of their parents, with all that each can be.
    std::map<std::string, Interval> values{};
};

/// What a curve runs over, as a formula.
Scalar axisOf(const Scalar& curve);

/// A curve's value at one of its points.
inline Scalar valueOfPoint(const Scalar& curve, std::size_t index) {
    return index + 1 < curve.arguments.size() ? curve.arguments[index + 1] : curve.points[index].y();
}

/// A curve with the positions and the smoothness of `like`, in its simplest form.
Scalar makeCurve(const Scalar& like, Scalar axis, std::vector<Scalar> values);

/// Whether `matches` holds for any name in the formula, a curve's axis included.
bool anyName(const Scalar& formula, const std::function<bool(const std::string&)>& matches);

/// The same for all the numbers of an object.
bool anyName(const Configurable& object, const std::function<bool(const std::string&)>& matches);

/// The formula with `replace(name)` in the place of each name.
Scalar substitute(const Scalar& formula, const std::function<Scalar(const std::string&)>& replace);

/// The same for all the numbers of an object.
void substitute(Configurable& object, const std::function<Scalar(const std::string&)>& replace);

} // namespace osgParticleLesson
