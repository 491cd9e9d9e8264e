#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace osgParticleLesson {

/// All numbers from `low` to `high`. Arithmetic gives an interval that holds every possible result.
struct Interval {
    double low = 0.0;
    double high = 0.0;

    Interval(double only = 0.0) : low(only), high(only) {}
    Interval(double lowest, double highest) : low(lowest), high(highest) {}
    static Interval everything() {
        return {-std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
    }

    bool contains(double number) const { return low <= number && number <= high; }
    bool operator==(const Interval& other) const { return low == other.low && high == other.high; }
    double magnitude() const { return std::max(std::abs(low), std::abs(high)); }
};

inline Interval hull(const Interval& a, const Interval& b) {
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
}
inline Interval absolute(const Interval& a) {
    return {a.contains(0.0) ? 0.0 : std::min(std::abs(a.low), std::abs(a.high)), a.magnitude()};
}

/// What `a` becomes if each of its numbers is clamped to `limits`.
inline Interval heldWithin(const Interval& a, const Interval& limits) {
    return {std::clamp(a.low, limits.low, limits.high), std::clamp(a.high, limits.low, limits.high)};
}

inline Interval operator+(const Interval& a, const Interval& b) { return {a.low + b.low, a.high + b.high}; }
inline Interval operator-(const Interval& a, const Interval& b) { return {a.low - b.high, a.high - b.low}; }

inline Interval operator*(const Interval& a, const Interval& b) {
    const auto product = [](double x, double y) { return x == 0.0 || y == 0.0 ? 0.0 : x * y; };
    const auto [low, high] =
        std::minmax({product(a.low, b.low), product(a.low, b.high), product(a.high, b.low), product(a.high, b.high)});
    return {low, high};
}

inline Interval operator/(const Interval& a, const Interval& b) {
    return b.contains(0.0) ? Interval::everything() : a * Interval(1.0 / b.high, 1.0 / b.low);
}

} // namespace osgParticleLesson
