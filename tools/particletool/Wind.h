#pragma once

#include <osgParticleLesson/WindField.h>

/// `place` is the text of the option --at. These functions throw Failure or UsageError.
namespace particleTools {

/// Loads a field, and has a flat scene's origin lie at that place in it. The place may be empty.
osg::ref_ptr<osgParticleLesson::WindField> loadWindAt(const std::string& file, const std::string& place);

void printWind(const std::string& file, const std::string& place, double time);

} // namespace particleTools
