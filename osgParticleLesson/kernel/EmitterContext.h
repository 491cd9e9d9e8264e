#pragma once

#include "kernel/Layout.h"
#include "kernel/Look.h"
#include "kernel/Wiring.h"
#include "model/Mesh.h"

#include <algorithm>
#include <map>
#include <set>

namespace osgParticleLesson {

/// What a Thin module says.
struct Thinning {
    double distance = 0.0;
    double least = 1.0;
    bool keepsOpacity = false;
};

/// Features that kernels have only if they are compiled for them, so that other effects do not pay for them.
struct Variant {
    bool spawns = false; ///< Whether each particle stores its SpawnFrame, which replaces the emitter's frame.
    std::vector<std::string> supplied{}; ///< The names of the emitters whose particles the host gives, sorted.

    bool operator==(const Variant& other) const { return spawns == other.spawns && supplied == other.supplied; }
};

/// What stays the same while the kernels of one emitter are recorded.
struct EmitterContext {
    /// The first of the `geodesy` inputs, which it reserves if no module of the effect has.
    int reserveGeodesy();

    const Effect& effect;
    const EmitterConfig& config;
    const Wiring& wiring;
    const std::vector<Parameter>& parameters;
    std::vector<ComputedInput>& computedInputs;
    std::vector<ColliderUse>& colliders;
    std::uint32_t index = 0;
    double step = 0.0; ///< Seconds.
    bool world = false;
    Variant variant{};
    int stepMultiple = 1; ///< See kernel/LongSteps.h.
    int lagInput = 0;
    bool refills = false;
    bool isMark = false;       ///< Whether it has a Mark module.
    bool isUpright = false;    ///< Whether its own Z is up, however its node is turned.
    bool isSupplied = false;   ///< Whether the host gives its particles.
    int firstGeodesyInput = 0; ///< 0 unless a module of the effect has reserved the `geodesy` inputs.
    const Module* precipitation = nullptr;
    std::optional<Thinning> thinning{};
    FormulaScope scope{};
    Layout layout{};
    Look look{};
    std::set<std::size_t> applied{}; ///< The modules that its triggers apply.

    /// The inputs, colliders and meshes that modules have asked for, by module index, so that every kernel gets the
    /// same ones.
    std::map<std::pair<std::size_t, std::uint32_t>, int> computedNumbers{};
    std::map<std::size_t, std::uint32_t> colliderNumbers{};
    std::map<std::size_t, std::shared_ptr<const Mesh>> meshes{};
};

} // namespace osgParticleLesson
