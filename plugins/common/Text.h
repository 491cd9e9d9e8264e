#pragma once

#include <string>
#include <string_view>

namespace osgParticleLesson::importers {

/// In single quotes, cut short and with control characters replaced, for a message.
std::string named(std::string_view text);
std::string lowered(std::string text);

/// Whether `word` is one of the words of `list`, which has spaces between them.
bool isAmong(std::string_view word, std::string_view list);

} // namespace osgParticleLesson::importers
