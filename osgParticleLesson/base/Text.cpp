#include "base/Text.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

namespace osgParticleLesson {
namespace {

constexpr std::size_t longestCitation = 80;

std::size_t editDistance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t column = 1; column < row.size(); ++column) {
            const bool sameIgnoringCase = (letter | ' ') == (to[column - 1] | ' ');
            const std::size_t replaced = diagonal + (sameIgnoringCase ? 0 : 1);
            diagonal = row[column];
            row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string formatNumber(double number) {
    std::array<char, 64> digits{};
    const bool plain = std::abs(number) >= 1e-5 && std::abs(number) < 1e15;
    char* const end = digits.data() + digits.size();
    return {digits.data(), plain ? std::to_chars(digits.data(), end, number, std::chars_format::fixed).ptr
                                 : std::to_chars(digits.data(), end, number).ptr};
}

std::optional<std::size_t> parseCount(std::string_view text) {
    std::size_t count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(count) : std::nullopt;
}

std::optional<double> parseAnyNumber(std::string_view text) {
    if (text == "nan" || text == "-nan") return std::nan("");
    if (text == "inf" || text == "-inf") return text == "inf" ? HUGE_VAL : -HUGE_VAL;
    return parseNumber(text);
}

std::optional<double> parseNumber(std::string_view text) {
    if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
    double number = 0.0;
    const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
    return number;
}

bool isNameStart(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') || character == '_';
}

bool isNamePart(char character) { return isNameStart(character) || (character >= '0' && character <= '9'); }

bool isName(std::string_view text) {
    return !text.empty() && isNameStart(text[0]) && std::all_of(text.begin(), text.end(), isNamePart);
}

std::string internal::cite(std::string_view text) {
    std::string shown(text.substr(0, longestCitation));
    std::replace_if(
        shown.begin(), shown.end(), [](unsigned char each) { return each < ' ' || each == 127; }, '?');
    return "'" + shown + (text.size() > longestCitation ? "...'" : "'");
}

std::string listAlternatives(const std::vector<std::string>& names) {
    std::string list;
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (index > 0) list += index + 1 == names.size() ? " or " : ", ";
        list += names[index];
    }
    return list;
}

std::string describeUnknown(const std::string& kind, std::string_view name, const std::vector<std::string>& allowed) {
    std::string message = "unknown " + kind + " " + cite(name);
    if (allowed.empty()) return message + "; there are none";
    const std::string* nearest = nullptr;
    std::size_t nearestDistance = std::min<std::size_t>(3, name.size());
    for (const std::string& candidate : allowed) {
        const std::size_t distance = editDistance(name.substr(0, longestCitation), candidate);
        if (distance < nearestDistance) {
            nearest = &candidate;
            nearestDistance = distance;
        }
    }
    if (nearest) message += " (did you mean " + cite(*nearest) + "?)";
    return message + "; allowed: " + listAlternatives(allowed);
}

} // namespace osgParticleLesson
