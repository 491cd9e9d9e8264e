#pragma once

#include "base/Prefetch.h"

#include <vector>

namespace osgParticleLesson {

/// Zeroed floats that start on a cache line.
class AlignedFloats {
public:
    explicit AlignedFloats(std::size_t size = 0) : _lines((size + floatsPerLine - 1) / floatsPerLine) {}

    float* data() { return reinterpret_cast<float*>(_lines.data()); }
    const float* data() const { return reinterpret_cast<const float*>(_lines.data()); }
    std::size_t size() const { return _lines.size() * floatsPerLine; }

private:
    static constexpr std::size_t floatsPerLine = cacheLine / sizeof(float);
    struct alignas(cacheLine) Line {
        unsigned char bytes[cacheLine]; // NOLINT(modernize-avoid-c-arrays): raw storage
    };

    std::vector<Line> _lines;
};

} // namespace osgParticleLesson
