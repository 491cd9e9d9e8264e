#pragma once

#include <osg/BoundingBox>

#include <array>
#include <cstdint>
#include <vector>

namespace bench {

/// The fountain's step as one loop over arrays, written for this effect alone and compiled for this processor: the
/// limit for an engine that runs any effect.
class FusedLoop {
public:
    explicit FusedLoop(int alive);

    void step();
    std::vector<osg::Vec3> positions() const;

    osg::BoundingBox bound;

private:
    std::array<std::vector<float>, 3> _position, _velocity;
    std::vector<float> _age;
    std::uint32_t _born = 0;
    std::uint32_t _steps = 0;
};

} // namespace bench
