#pragma once

#include <osg/Vec3d>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>

namespace osgParticleLesson {

/// Finds the teleports that a host has not declared. Such a move is over 100 m, over 20 km/s, and longer than the way
/// covered in the two seconds before. The last condition keeps the trail of a vehicle whose position comes in leaps.
class JumpDetector {
public:
    /// Call for each frame's move, with the host's simulation time. Returns whether it is a teleport.
    bool isJump(double metres, double time) {
        constexpr double shortestJump = 100.0;
        constexpr double fastest = 20000.0;
        const double seconds = time - _time;
        const double passed = std::floor(time / bucketSeconds) - std::floor(_time / bucketSeconds);
        _time = time;
        if (!(passed >= 0.0 && passed < static_cast<double>(_ways.size()))) {
            _ways.fill(0.0F);
        } else if (passed > 0.0) {
            const auto count = static_cast<std::ptrdiff_t>(passed);
            std::fill_n(std::copy(_ways.begin() + count, _ways.end(), _ways.begin()), count, 0.0F);
        }
        const bool isJump = metres > shortestJump && metres > fastest * std::abs(seconds) &&
                            metres > tolerance * std::accumulate(_ways.begin(), _ways.end(), 0.0);
        _ways.back() += static_cast<float>(metres);
        return isJump;
    }

private:
    static constexpr double bucketSeconds = 0.25;

    /// Leaps that are meant to be equal differ by a frame or two of travel.
    static constexpr double tolerance = 1.05;

    double _time = 0.0;
    std::array<float, 9> _ways{}; ///< The metres covered in each bucket of time, oldest first.
};

} // namespace osgParticleLesson
