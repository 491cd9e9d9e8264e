#include "common/Text.h"

#include <algorithm>

namespace osgParticleLesson::importers {

std::string named(std::string_view text) {
    constexpr std::size_t longest = 80;
    std::string shown(text.substr(0, longest));
    std::replace_if(
        shown.begin(), shown.end(), [](unsigned char each) { return each < ' '; }, '?');
    return "'" + shown + (text.size() > longest ? "...'" : "'");
}

std::string lowered(std::string text) {
    for (char& each : text)
        if (each >= 'A' && each <= 'Z') each = static_cast<char>(each - 'A' + 'a');
    return text;
}

bool isAmong(std::string_view word, std::string_view list) {
    for (std::size_t start = 0; start < list.size();) {
        const std::size_t end = std::min(list.find(' ', start), list.size());
        if (list.substr(start, end - start) == word) return true;
        start = end + 1;
    }
    return false;
}

} // namespace osgParticleLesson::importers
