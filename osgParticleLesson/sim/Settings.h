#pragma once

#include "kernel/CompiledEffect.h"

#include <algorithm>

namespace osgParticleLesson {

/// What a host has set on one simulation. It outlives edits of the effect, and a clone of the node gets it too.
struct Settings {
    /// The value of each of the effect's parameters: the host's, held within the range, or else the default.
    ParameterValues valuesFor(const CompiledEffect& compiled) const {
        ParameterValues values;
        for (const Parameter& parameter : compiled.parameters) {
            const auto set = parameters.find(parameter.name);
            values.push_back(set == parameters.end() ? parameter.value
                                                     : std::clamp(set->second, parameter.minimum, parameter.maximum));
        }
        return values;
    }

    std::uint32_t seedFor(const CompiledEffect& compiled) const {
        if (!seed && compiled.seedsFromPlace) return compiled.seed + placeHash;
        return seed.value_or(compiled.seed) + hashMix(placeHash - firstPlaceHash.value_or(placeHash));
    }

    std::optional<std::uint32_t> seed;        ///< In place of the effect's.
    std::map<std::string, double> parameters; ///< Some may be unknown to the effect as it is now.
    /// A hash of where the node first was. It is added to the seed of an effect that asks for that.
    std::uint32_t placeHash = 0;
    /// For a node's later instances, that hash of its first. Their seeds differ from its seed if their places do.
    std::optional<std::uint32_t> firstPlaceHash;
    bool keepsHits = false;
    bool spawnsOnly = false;
    double historyLength = 0.0;                      ///< Seconds; 0 unless the host has asked for one.
    std::size_t memoryLimit = std::size_t{1} << 30U; ///< Bytes.
};

} // namespace osgParticleLesson
