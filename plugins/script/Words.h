#pragma once

#include "script/Report.h"

#include <string_view>
#include <vector>

namespace osgParticleLesson::importers {

/// A word of a script, the inside of quotes, or a brace.
struct Word {
    bool is(std::string_view other) const { return !isQuoted && text == other; }
    bool isBrace() const { return is("{") || is("}"); }

    std::string_view text;
    int line = 0;
    bool isQuoted = false;
};

/// Splits a script into words, which point into `text`, and leaves out comments. Throws Refusal.
std::vector<Word> splitIntoWords(std::string_view text, const Place& file, Report& report);

} // namespace osgParticleLesson::importers
