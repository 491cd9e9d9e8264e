#include "common/Text.h"

#include <algorithm>

namespace osgParticleLesson::importers {

bool isAmong(std::string_view word, std::string_view list) {
    for (std::size_t start = 0; start < list.size();) {
        const std::size_t end = std::min(list.find(' ', start), list.size());
        if (list.substr(start, end - start) == word) return true;
        start = end + 1;
    }
    return false;
}

} // namespace osgParticleLesson::importers
