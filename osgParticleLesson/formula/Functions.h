#pragma once

#include "formula/Terms.h"

#include <string_view>

namespace osgParticleLesson {

/// A function or an operator of the notation.
struct FormulaFunction {
    using Arguments = std::vector<terms::Term>;

    bool takes(std::size_t count) const { return count < 32 && (argumentCounts >> count & 1U) != 0; }

    std::string name;
    std::uint32_t argumentCounts; ///< It has a bit for each number of arguments that it takes.

    /// Those that are random get a Primitive::Chance before their own arguments.
    terms::Term (*lower)(const Arguments&);
    bool isRandom = false;
};

/// Null for an unknown name.
const FormulaFunction* findFunction(std::string_view name);

/// The names that may be called, which leaves out operators. `curve` and `gradient` are among them.
const std::vector<std::string>& functionNames();

/// An error if no function has that name, or if it does not take that many arguments; or else empty text.
std::string checkCall(const std::string& name, std::size_t count);

/// The curve through the points, at `position`. Positions must not fall.
terms::Term lowerCurve(const terms::Term& position, const std::vector<double>& positions,
                       const std::vector<terms::Term>& values, bool isSmooth);

} // namespace osgParticleLesson
