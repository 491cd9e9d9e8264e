#pragma once

#include <algorithm>
#include <cmath>

/// Functions that give the same bits on every platform, which the C library's do not. They are good to about 1e-15.
namespace osgParticleLesson::portable {

inline constexpr double logOfTwo = 0.693147180559945309;

inline double sinTurns(double turns) {
    const double wrapped = turns - std::floor(turns + 0.5);
    const double angle = 6.28318530717958648 * std::max(std::min(wrapped, 0.5 - wrapped), -0.5 - wrapped);
    double sum = 1.0;
    for (int order = 21; order > 1; order -= 2) sum = 1.0 - sum * angle * angle / (order * (order - 1));
    return std::clamp(sum * angle, -1.0, 1.0);
}

/// The power must be within 700 either way.
inline double exp(double power) {
    const double twos = std::floor(power / logOfTwo + 0.5);
    double sum = 1.0;
    for (int order = 14; order > 0; --order) sum = 1.0 + sum * (power - twos * logOfTwo) / order;
    return std::ldexp(sum, static_cast<int>(twos));
}

/// The number must be above 0.
inline double log(double number) {
    int twos = 0;
    std::frexp(number * 0.70710678118654752, &twos);
    const double rest = std::ldexp(number, -twos);
    const double ratio = (rest - 1.0) / (rest + 1.0);
    double sum = 0.0;
    for (int order = 21; order > 0; order -= 2) sum = sum * ratio * ratio + 2.0 / order;
    return twos * logOfTwo + sum * ratio;
}

} // namespace osgParticleLesson::portable
