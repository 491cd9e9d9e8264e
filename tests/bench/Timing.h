#pragma once

#include <functional>
#include <vector>

namespace bench {

/// The time on a monotonic clock.
double milliseconds();

double meanOf(const std::vector<double>& samples);

/// The least sample that `share` of them do not exceed.
double quantileOf(std::vector<double> samples, double share);

/// Stands for the rest of a host's frame: it rests for 3 ms, so that workers fall asleep, and touches 16 MB, so that
/// the caches hold something else.
void doOtherWork();

/// The median milliseconds of each piece of work. They take turns, so that a busy machine slows all alike. `between`
/// runs before each, and is not timed.
std::vector<double> race(const std::vector<std::function<void()>>& contestants, int turns, int runsPerTurn,
                         void (*between)() = nullptr);

} // namespace bench
