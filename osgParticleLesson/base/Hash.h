#pragma once

#include <cstddef>
#include <cstdint>

namespace osgParticleLesson {

inline constexpr std::uint32_t firstHashMultiplier = 0x85EBCA6BU;
inline constexpr std::uint32_t secondHashMultiplier = 0xC2B2AE35U;

/// A bijection in which each input bit changes about half of the output bits (the MurmurHash3 finaliser).
constexpr std::uint32_t hashMix(std::uint32_t bits) {
    bits = (bits ^ (bits >> 16U)) * firstHashMultiplier;
    bits = (bits ^ (bits >> 13U)) * secondHashMultiplier;
    return bits ^ (bits >> 16U);
}

/// Adds a part to a polynomial hash, for a table's key.
constexpr std::size_t hashCombine(std::size_t hash, std::size_t part) { return hash * 1000003U + part; }

/// Maps 32 random bits to a number from 0 up to 1.
constexpr double fractionOf(std::uint32_t bits) { return bits / 4294967296.0; }

} // namespace osgParticleLesson
