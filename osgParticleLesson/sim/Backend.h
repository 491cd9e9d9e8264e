#pragma once

#include "kernel/Analysis.h"
#include "kernel/Schedule.h"
#include "sim/Frame.h"

#include <osgParticleLesson/Simulation.h>

#include <osg/BoundingBox>

namespace osgParticleLesson {

class Timeline;

/// One fixed step, as a Timeline hands it to its back end.
struct Step {
    std::int64_t number;

    /// The step that was taken last. If it is not the one just before, all births since then are moved to the end of
    /// this step at once, which is how a seek approximates a past that is too long to replay.
    std::int64_t previous;

    /// The actions to run at the step's start, as indices into CompiledEffect::actions.
    Span<const std::size_t> actions;

    /// Null, or each emitter's births, if they have been taken from the timeline already.
    const std::vector<std::vector<Births>>* births = nullptr;
};

/// Keeps and moves the particles of one simulation. The Timeline gives each step its inputs and births.
class Backend {
public:
    /// What has happened since the last restart.
    struct Totals {
        std::uint64_t births = 0;
        std::uint64_t hits = 0;
    };

    /// `first` is the particle's first column, and `stride` the floats from each of its columns to the next.
    using ParticleVisitor = std::function<void(const float* first, std::size_t stride)>;

    virtual ~Backend() = default;

    /// A back end of the same kind, with no particles.
    virtual std::unique_ptr<Backend> makeEmpty() = 0;

    /// Whether its particles can be copied, and can join another's. If not, the next three must not be called.
    virtual bool canCopy() const { return false; }

    /// It throws std::bad_alloc if memory runs out.
    virtual std::unique_ptr<Backend> copy() const { return nullptr; }
    virtual std::size_t bytesOfCopy() const { return 0; }

    /// Takes all the particles of one that makeEmpty() has made, which is at the timeline's step too.
    virtual void absorb(Backend& /*other*/, const Timeline& /*timeline*/) {}

    /// Removes every particle, and forgets all that has happened.
    virtual void restart() = 0;

    /// Asks the timeline for each emitter's births, and moves the particles to the end of the step.
    virtual void takeStep(Timeline& timeline, const Step& step) = 0;

    /// The particles alive at the last step, or an upper bound where the back end cannot tell.
    virtual std::size_t count() const = 0;
    virtual std::size_t countOf(std::size_t emitter) const = 0;

    /// Like countOf(), but gives the best guess where that gives an upper bound.
    virtual std::size_t estimateOf(std::size_t emitter) const { return countOf(emitter); }

    /// That of the particles which the host has given an emitter, or null.
    virtual const Reach* reachOfSupplied(std::size_t /*emitter*/) const { return nullptr; }

    /// Whether the host has given particles for other times, and not for that one.
    virtual bool lacksSupplyAt(double /*time*/) const { return false; }

    /// The largest component of any velocity in the blocks that it gives to frames.
    virtual float fastestOf(std::size_t /*emitter*/) const { return 0.0F; }

    /// The same wherever the particles are kept, as far as it is known yet.
    virtual double knownSpeedOf(std::size_t emitter) const { return fastestOf(emitter); }

    /// How many seconds must have passed since the last birth for every particle to be surely dead. It is 0 if they are
    /// known to be, and `never` if one is known to be alive.
    virtual double timeToDieOut() const = 0;

    /// The moment after which an emitter has no more births, given that of its schedule. Collisions and triggers can
    /// move it.
    virtual double lastBirth(std::size_t /*emitter*/, double scheduled) const { return scheduled; }

    /// Whether the steps after an effect has finished may be left out.
    virtual bool skipsEmptySteps() const = 0;

    /// The fixed cost of one emitter's step, as the number of particles whose steps would cost as much.
    virtual double stepOverhead() const = 0;

    /// About how many seconds of each step's work are left for the draw to do.
    virtual double deferredSeconds() const { return 0.0; }

    /// Holds what the last frame draws of an emitter, in the node's coordinates. It is not valid if nothing is drawn,
    /// or if the back end cannot tell.
    virtual osg::BoundingBoxd bound(const Timeline& timeline, std::size_t emitter) const = 0;

    /// Visits those of an emitter's living particles that are in the CPU's memory, in no order.
    virtual void forEachParticle(std::size_t emitter, const ParticleVisitor& visit) const = 0;

    /// Appends what has gone wrong while it ran.
    virtual void diagnose(const Timeline& timeline, Diagnostics& diagnostics) const = 0;

    const Totals& totals() const { return _totals; }

    /// The hits that were kept since clearHits().
    std::vector<Hit>& hits() { return _hits; }
    void clearHits() {
        _hits.clear();
        describedHits = 0;
    }

    std::uint32_t describedHits = 0; ///< How many of them have their collider's name and their path.

protected:
    Totals _totals;
    std::vector<Hit> _hits;
};

} // namespace osgParticleLesson
