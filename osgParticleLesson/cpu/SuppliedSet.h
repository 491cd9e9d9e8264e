#pragma once

#include "base/AlignedFloats.h"
#include "kernel/Inputs.h"
#include "sim/Block.h"

#include <osgParticleLesson/SuppliedParticle.h>

namespace osgParticleLesson {

/// Particles that a host has given one emitter, as blocks in the world. Once it is made it never changes, so instances
/// and frames share it.
class SuppliedSet {
public:
    /// Keeps the memory of a few sets that have gone. Fresh pages would cost more than filling them does.
    class Recycler;

    /// What sets are made for.
    struct Target {
        std::shared_ptr<const CompiledEffect> compiled;
        std::size_t emitter;
        osg::Matrixd placement;
        const Inputs& inputs; ///< For the emitter's init modules.
        std::shared_ptr<Recycler> recycler;
    };

    /// A particle of one set and the same one of another. Either may be `none`.
    using Pair = std::pair<std::uint32_t, std::uint32_t>;
    static constexpr std::uint32_t none = ~0U;

    static std::shared_ptr<Recycler> makeRecycler();

    /// Null if a number is not finite, or a size is negative.
    static std::shared_ptr<const SuppliedSet> of(const Target& target, const std::vector<SuppliedParticle>& particles);

    /// The same particles at the target's placement, and in its layout.
    static std::shared_ptr<const SuppliedSet> moved(const Target& target, const SuppliedSet& set);

    /// Pairs particles by their ids. Each of both sets is in one pair.
    static std::vector<Pair> pair(const SuppliedSet& earlier, const SuppliedSet& later);

    /// The particles `share` of the way between two sets that are `seconds` apart. Those with no partner fade.
    static std::shared_ptr<const SuppliedSet> between(const Target& target, const SuppliedSet& earlier,
                                                      const SuppliedSet& later, const std::vector<Pair>& pairs,
                                                      double share, double seconds);

    std::shared_ptr<const CompiledEffect> compiled;
    std::size_t emitter = 0;
    osg::Matrixd placement; ///< That of the node, which has put them in the world.
    std::vector<Block> blocks;
    std::uint32_t count = 0;
    osg::BoundingBoxd box; ///< Holds their positions.
    float fastest = 0.0F;  ///< As Backend::fastestOf().
    float largest = 0.0F;  ///< The greatest size.

private:
    class Reader;

    template <typename Source>
    static std::shared_ptr<const SuppliedSet> make(const Target& target, std::size_t count, const Source& source);

    AlignedFloats _storage;
};

} // namespace osgParticleLesson
