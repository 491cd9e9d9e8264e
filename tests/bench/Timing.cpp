#include "bench/Timing.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <thread>

namespace bench {

double milliseconds() {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

double meanOf(const std::vector<double>& samples) {
    return std::accumulate(samples.begin(), samples.end(), 0.0) / static_cast<double>(samples.size());
}

double quantileOf(std::vector<double> samples, double share) {
    std::sort(samples.begin(), samples.end());
    return samples.at(static_cast<std::size_t>(std::ceil(share * static_cast<double>(samples.size()))) - 1);
}

void doOtherWork() {
    static std::vector<std::uint64_t> memory((16U << 20U) / sizeof(std::uint64_t));
    for (std::size_t index = 0; index < memory.size(); index += 8) ++memory[index];
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
}

std::vector<double> race(const std::vector<std::function<void()>>& contestants, int turns, int runsPerTurn,
                         void (*between)()) {
    std::vector<std::vector<double>> times(contestants.size());
    for (int turn = 0; turn < turns; ++turn) {
        for (std::size_t index = 0; index < contestants.size(); ++index) {
            for (int frame = 0; frame < runsPerTurn; ++frame) {
                if (between) between();
                const double start = milliseconds();
                contestants[index]();
                times[index].push_back(milliseconds() - start);
            }
        }
    }
    std::vector<double> medians;
    medians.reserve(times.size());
    for (const std::vector<double>& each : times) medians.push_back(quantileOf(each, 0.5));
    return medians;
}

} // namespace bench
