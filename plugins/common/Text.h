#pragma once

#include <osgParticleLesson/internal/Plugins.h>

#include <osgDB/FileNameUtils>

#include <string_view>

namespace osgParticleLesson::importers {

using internal::cite;
using osgDB::convertToLowerCase;

/// Whether `word` is one of the words of `list`, which has spaces between them.
bool isAmong(std::string_view word, std::string_view list);

} // namespace osgParticleLesson::importers
