#pragma once

#include <osgParticleLesson/Value.h>

#include <array>
#include <string_view>

/// The text of numbers and formulas; docs/formulas.md has the grammar.
namespace osgParticleLesson {

/// In the order of Scalar::Axis. Alone as a curve's axis, these mean the inputs even where a parameter has their name.
inline constexpr std::array<std::string_view, 3> axisNames{"life", "time", "speed"};

struct BinaryOperator {
    std::string_view name;
    int precedence;
};

/// Longer names come before their prefixes.
inline constexpr std::array<BinaryOperator, 13> binaryOperators{{{"||", 1},
                                                                 {"&&", 2},
                                                                 {"==", 3},
                                                                 {"!=", 3},
                                                                 {"<=", 3},
                                                                 {">=", 3},
                                                                 {"<", 3},
                                                                 {">", 3},
                                                                 {"+", 4},
                                                                 {"-", 4},
                                                                 {"*", 5},
                                                                 {"/", 5},
                                                                 {"^", 7}}};

/// That of a sign. The one operator above it groups from the right.
inline constexpr int unaryPrecedence = 6;

struct NotationError {
    std::string why;
    std::size_t offset = 0; ///< In the text.
};

/// The numbers of a field, or else nothing and the error.
std::optional<Value> parseNotation(std::string_view text, NotationError& error);

/// The offset of the first whole `word` in a formula, or else 0.
std::size_t findWord(std::string_view text, const std::string& word);

/// True for `nan`, `inf` and their other spellings, which are neither numbers nor names of parameters.
bool namesNonFiniteNumber(std::string_view word);

/// The component letters that may follow the dot in the name of a vector parameter, and of a colour parameter.
inline constexpr std::string_view vectorComponents = "xyz";
inline constexpr std::string_view colorComponents = "rgba";

inline bool isWholeSwizzle(std::string_view letters) {
    return letters == vectorComponents || letters == colorComponents || letters == "rgb";
}

/// Whether it is a name, with or without a dot and one component.
bool isParameterName(std::string_view text);

} // namespace osgParticleLesson
