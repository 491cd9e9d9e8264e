#pragma once

#include <osgParticleLesson/internal/Plugins.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace osgParticleLesson {

/// The shortest text that reads back as the same number, whatever the locale.
std::string formatNumber(double number);

/// Nothing unless all of `text` is one finite number.
std::optional<double> parseNumber(std::string_view text);

/// As parseNumber(), but it also reads `nan` and `inf`, as formatNumber() writes them.
std::optional<double> parseAnyNumber(std::string_view text);

/// Nothing unless all of `text` is the digits of a number that fits.
std::optional<std::size_t> parseCount(std::string_view text);

bool isNameStart(char character);
bool isNamePart(char character);

/// True for letters, digits and underscores that do not start with a digit.
bool isName(std::string_view text);

using internal::cite;

/// Joins the names as "a, b or c".
std::string listAlternatives(const std::vector<std::string>& names);

/// "unknown `kind` 'name'", followed by the nearest allowed name and by all of them.
std::string describeUnknown(const std::string& kind, std::string_view name, const std::vector<std::string>& allowed);

/// The `name` of each item.
template <typename Item> std::vector<std::string> namesOf(const std::vector<Item>& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const Item& item : items) names.push_back(item.name);
    return names;
}

/// The index of the item with that `name`, or -1.
template <typename Item> int indexOfName(const std::vector<Item>& items, std::string_view name) {
    for (std::size_t index = 0; index < items.size(); ++index)
        if (items[index].name == name) return static_cast<int>(index);
    return -1;
}

} // namespace osgParticleLesson
