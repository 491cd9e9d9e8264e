#pragma once

#include "wind/WindSampling.h"

/// How an effect is laid out and run on a GPU, whatever the context.
namespace osgParticleLesson {

/// Each particle has a buffer slot of fixed size: its columns, and then these words.
namespace record {
enum : int {
    Births, ///< How many particles this buffer slot has held. `Hits` counts their hits.
    Hits,
    Flags, ///< The words from here on give the last pass's impact. Only emitters with obstacles have them.
    Moment,
    Position,
    Normal = Position + 3,
    Module = Normal + 3,
    Count
};

inline constexpr std::uint32_t strikes = 1;
inline constexpr std::uint32_t stops = 2;

/// The age that marks an empty buffer slot. It exceeds every life, so nothing is drawn there.
inline constexpr float empty = 1e30F;
} // namespace record

/// The texture units of the step shader.
namespace stepUnit {
enum : unsigned int { Slots, Tables, Stop, Wind, FirstTree, Count = FirstTree + 8 };
} // namespace stepUnit

struct EmitterPlan {
    /// A ring buffer of consecutive buffer slots, which births take in turn.
    struct Ring {
        std::uint32_t first = 0;
        std::uint32_t size = 0;
    };

    /// The most runs of births that one pass can take.
    static constexpr std::size_t mostBatches = 16;

    EmitterPlan(const CompiledEffect& compiled, const CompiledEmitter& emitter, WindKind wind);

    /// The texels that hold the SpawnFrame of a run of births: the velocity, and then the `spawned` words.
    static constexpr std::size_t spawnTexels = (3 + spawned::Count + 3) / 4;

    std::uint32_t capacity = 0;
    std::uint32_t slots = 0; ///< The number of buffer slots for one copy of the effect.
    std::size_t texels = 0;  ///< The size of one buffer slot.
    bool collides = false;
    std::vector<Ring> rings;         ///< One for each refill, and one for all other births.
    std::vector<std::size_t> ringOf; ///< The index in `rings` for each birth source.
    std::vector<float> tables;       ///< The tables of all kernels, padded to whole texels.
    std::vector<std::size_t> trees;  ///< The scene colliders that it meets, in the order of their units.
    std::string stepShader;
    std::string filterVertexShader;
    std::string filterGeometryShader;

    /// No particle gets farther than this from where the emitter was at its birth, in the emitter's units, while the
    /// emitter rests in still air. It is infinite if no bound is known.
    double range = 0.0;
};

/// The plans of all of an effect's emitters. Get it from CompiledEffect::derived(). Only the step shaders depend on
/// the kind of wind.
struct GpuPlan {
    explicit GpuPlan(const CompiledEffect& compiled, WindKind wind = WindKind::Uniform);

    /// The bytes that the buffer slots of one copy of the effect take.
    std::size_t bytes() const;

    std::vector<EmitterPlan> emitters;
};

/// Returns why no GPU can run the effect within `memoryLimit` bytes, or an empty string.
std::string findGpuRefusal(const CompiledEffect& compiled, std::size_t memoryLimit);

/// Returns why a GPU without compute shaders cannot run the effect with these parameters, or an empty string.
std::string findFeedbackRefusal(const CompiledEffect& compiled, const ParameterValues& values);

} // namespace osgParticleLesson
