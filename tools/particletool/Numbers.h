#pragma once

#include "particletool/Failure.h"

#include <osgParticleLesson/Value.h>

#include <algorithm>
#include <functional>

namespace particleTools {

/// Up to three numbers of an option. Empty text gives nothing, and any other mistake throws UsageError.
inline std::optional<osg::Vec3d> parseNumbers(const std::string& text, std::size_t count, const std::string& usage) {
    using namespace osgParticleLesson;
    if (text.empty()) return std::nullopt;
    const std::optional<Value> value = Value::parse(text);
    if (!value || value->numbers.size() != count ||
        !std::all_of(value->numbers.begin(), value->numbers.end(), std::mem_fn(&Scalar::isConstant)))
        throw UsageError(usage + ", not '" + text + "'");
    return value->toVector();
}

} // namespace particleTools
