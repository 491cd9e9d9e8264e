#include "FusedLoop.h"

#include <algorithm>
#include <cmath>

namespace bench {

namespace {

constexpr float fusedStep = 1.0F / 60.0F;

float chanceOf(std::uint32_t number) {
    number = (number ^ number >> 16U) * 0x85EBCA6BU;
    number = (number ^ number >> 13U) * 0xC2B2AE35U;
    return static_cast<float>((number ^ number >> 16U) >> 8U) / 16777216.0F;
}

} // namespace

FusedLoop::FusedLoop(int alive) : _age(alive) {
    _position.fill(_age);
    _velocity.fill(_age);
}

// One version for each of these is compiled, and the best is chosen at run time, so that the kit runs anywhere.
#if defined(__x86_64__) && defined(__linux__)
__attribute__((target_clones("avx512f", "arch=haswell", "default")))
#endif
void FusedLoop::step() {
    const std::size_t count = _age.size();
    float* __restrict const x = _position[0].data();
    float* __restrict const y = _position[1].data();
    float* __restrict const z = _position[2].data();
    float* __restrict const u = _velocity[0].data();
    float* __restrict const v = _velocity[1].data();
    float* __restrict const w = _velocity[2].data();
    float* __restrict const age = _age.data();

    // All live equally long, so each birth takes the place of the oldest.
    for (const std::size_t due = ++_steps * count / 120; _born < due; ++_born) {
        const std::size_t index = _born % count;
        const float tilt = chanceOf(3 * _born) * osg::PIf / 6.0F;
        const float turn = chanceOf(3 * _born + 1) * 2.0F * osg::PIf;
        const float speed = 8.0F + 4.0F * chanceOf(3 * _born + 2);
        x[index] = y[index] = z[index] = age[index] = 0.0F;
        u[index] = speed * std::sin(tilt) * std::cos(turn);
        v[index] = speed * std::sin(tilt) * std::sin(turn);
        w[index] = speed * std::cos(tilt);
    }

    constexpr float kept = 1.0F - 0.1F * fusedStep;
    constexpr float fall = -9.81F * fusedStep;
    float lowX = 1e30F, lowY = 1e30F, lowZ = 1e30F, highX = -1e30F, highY = -1e30F, highZ = -1e30F;
#pragma omp simd reduction(min : lowX, lowY, lowZ) reduction(max : highX, highY, highZ)
    for (std::size_t index = 0; index < count; ++index) {
        const float newX = x[index] += u[index] * fusedStep;
        const float newY = y[index] += v[index] * fusedStep;
        const float newZ = z[index] += (w[index] + fall / 2.0F) * fusedStep;
        u[index] *= kept;
        v[index] *= kept;
        w[index] = w[index] * kept + fall;
        age[index] += fusedStep;
        lowX = std::fmin(lowX, newX);
        lowY = std::fmin(lowY, newY);
        lowZ = std::fmin(lowZ, newZ);
        highX = std::fmax(highX, newX);
        highY = std::fmax(highY, newY);
        highZ = std::fmax(highZ, newZ);
    }
    bound.set(lowX, lowY, lowZ, highX, highY, highZ);
}

std::vector<osg::Vec3> FusedLoop::positions() const {
    std::vector<osg::Vec3> positions(_age.size());
    for (std::size_t index = 0; index < positions.size(); ++index)
        positions[index] = {_position[0][index], _position[1][index], _position[2][index]};
    return positions;
}

} // namespace bench
