#pragma once

#include "kernel/Analysis.h"
#include "sim/Backend.h"
#include "sim/MarkSink.h"
#include "sim/Milestone.h"
#include "sim/Present.h"
#include "sim/RecentParameters.h"
#include "sim/Spawns.h"
#include "sim/Steps.h"

namespace osgParticleLesson {

/// The state of one simulation at one step. It is given each step's inputs, works out its births, and has a Backend
/// move the particles. It knows nothing of the host or of the past; see sim/replay/Player.h.
///
/// A timeline that is shown at a time outside its step is a *stand-in*. Its particles are extrapolated a little, and
/// beyond that they are carried along with the emitters.
class Timeline {
public:
    /// All that a seek with no record depends on, apart from the effect and the placement.
    struct SeekPoint {
        double time = 0.0;
        std::uint32_t seed = 0;
        Controls controls;
        Colliders colliders;
        std::shared_ptr<const Globe> globe;
        bool spawnsOnly = false;
    };

    /// `present` must outlive it.
    Timeline(std::shared_ptr<const CompiledEffect> compiled, std::unique_ptr<Backend> backend, const Present& present);

    /// `backend` must be a copy of the other's.
    Timeline(const Timeline& other, std::unique_ptr<Backend> backend);

    const std::shared_ptr<const CompiledEffect>& compiled() const { return _compiled; }
    const Backend& backend() const { return *_backend; }
    Backend& backend() { return *_backend; }

    const Present& present() const { return _present; }
    const Settings& settings() const { return _present.settings; }
    const Globe* globe() const { return _present.globe.get(); }
    double time() const { return _present.time; }
    const osg::Matrixd& nodeToWorld() const { return _present.node.toWorld; }
    const osg::Matrixd& worldToNode() const { return _present.node.fromWorld; }
    std::uint32_t seed() const { return settings().seedFor(*_compiled); }

    /// The last one taken, or -1.
    std::int64_t step() const { return _step; }
    double timeOf(std::int64_t step) const { return osgParticleLesson::timeOf(*_compiled, step); }

    // Starting a replay, and going on with no particles.

    /// Removes every particle, and goes to the milestone's step, or to `latest` if that is earlier.
    void restart(const Milestone& milestone, std::int64_t latest);
    void describe(Milestone& milestone) const;

    /// Passes over steps in which no action is run and no birth follows travel. Their births are counted.
    void skipTo(std::int64_t step);

    /// Passes over the next step, whose inputs have been given.
    void skipStep();

    /// Drops the spawns that have been added, which would have begun with the emitters there.
    void skipSpawns(const osg::Matrixd& placement);

    /// Call after restart() and any skipping, before the first step.
    void beginParticles();

    /// Moves a timeline that is idle or has died out to any step at which it is so too.
    void restAt(std::int64_t step) { _step = step; }

    // The next step's inputs.

    const Controls& controls() const { return _controls; }
    const ParameterValues& parameters() const { return _controls.values; }
    void setControls(const Controls& controls);
    void addAction(std::size_t action) { _actions.push_back(action); }

    /// A spawn that is not `played` only keeps its place among the others.
    void addSpawn(const SpawnPoint& point, bool isPlayed = true) {
        if (_spawns) _spawns->add(point, isPlayed);
    }

    /// The emitters' placement at the end of the last step, or where they have jumped since.
    const osg::Matrixd& placement() const { return _placement; }
    void jumpTo(const osg::Matrixd& placement);

    /// Call one of these last before each step. `colliderShare` is as in Colliders::setInputs().
    void moveTo(const osg::Matrixd& placement, std::optional<double> colliderShare);
    void stay(std::optional<double> colliderShare) {
        if (!_isAtRest || !_compiled->colliders.empty() || _spawns || _inputsGlobe != globe())
            moveTo(_placement, colliderShare);
    }

    /// The back end must take the step before any other call. With no `marks`, the step's marks are dropped.
    Step enterStep(std::int64_t step, bool mayKeepHits, MarkSink* marks);

    // Late spawns are played by a timeline of their own, which then joins the main one.

    /// Call before restart(). The node's own births are then left out.
    void playOnlySpawns() { _playsOnlySpawns = true; }

    /// Takes the other's particles and spawns. Both are at one step.
    void absorb(Timeline& other);

    /// The last step in which a spawn has moved Inputs::focus(), or -1.
    std::int64_t lastFocusMove() const { return _lastFocusMove; }

    // Results.

    /// Whether no particle is alive, and none can come without a command.
    bool hasDiedOut() const;

    /// Whether it has no particles, and can have no births without a command or travel.
    bool isIdle() const;

    /// Whether its births go on for ever, as things stand.
    bool isEndless() const { return lastBirth() == never; }

    std::uint64_t born() const { return _bornBeforeRestart + _backend->totals().births; }

    /// The last step in which any emitter has dropped a birth, or -1.
    std::int64_t lastOverflow() const { return _lastOverflow; }

    /// Whether an emitter has dropped a birth within the last second.
    bool hasLatelyOverflowed(std::size_t emitter) const {
        const std::int64_t last = _emitters[emitter].lastOverflow;
        return last >= 0 && last <= _step && timeOf(_step) - timeOf(last) <= 1.0;
    }

    /// How far from its position one of an emitter's particles can be drawn, given the parameters of its life.
    const Reach& reach(std::size_t emitter) const {
        const Reach* const ofSupplied = _compiled->hasSupplied ? _backend->reachOfSupplied(emitter) : nullptr;
        return ofSupplied ? *ofSupplied : _reaches[emitter].isVast() ? findPresentReach(emitter) : _reaches[emitter];
    }

    bool hasDefaultParameters() const { return _hasDefaultParameters; }

    /// Whether its parameters have held for as long as a particle lives, so that the cloud has its lasting shape.
    bool hasSettled() const;

    /// The inputs with which render kernels show the last step as it is.
    Inputs inputsAtLastStep() const;

    SeekPoint seekPoint() const {
        return {time(), seed(), _controls, _present.colliders, _present.globe, settings().spawnsOnly};
    }

    // Showing it at time(). These are in TimelineFrames.cpp.

    bool isStandIn() const { return stepAt(*_compiled, time()) != _step; }

    /// The steps by which particles are drawn ahead of the last one. It is from 0 to 1, but for a stand-in.
    double lead() const;

    /// How far a stand-in's world particles are carried.
    osg::Vec3d shift() const;

    /// How much farther than Reach::travel allows a stand-in's particles may be drawn, on each axis.
    double extraTravel(std::size_t emitter) const;

    /// Holds what the last frame draws of an emitter; see Backend::bound().
    osg::BoundingBoxd bound(std::size_t emitter) const;

    /// After a stop it clears as the last drops fall.
    Weather weather() const;

    /// Fills a frame, but for its particles, which the back end adds.
    void describe(Frame& frame) const;

    /// Appends an emitter's births between the last step and time(), and changes nothing.
    void previewBirths(std::size_t emitter, std::vector<Births>& births) const;

    // For the back end.

    /// The inputs of the step that is being taken, or else of the last one.
    const Inputs& inputs() const { return _inputs; }
    const Schedule& schedule(std::size_t emitter) const { return _emitters[emitter].schedule; }

    /// Whether an emitter's dead refills are born again in that step.
    bool refillsIn(std::size_t emitter, std::int64_t step) const {
        return _controls.isPlaced && schedule(emitter).refillsIn(step);
    }

    /// Whether the back end must keep this step's hits.
    bool keepsHits() const { return _keepsHits; }

    /// Appends an emitter's births in the step that is being taken. Call it once for each emitter. Those of marks go to
    /// marks() instead.
    void takeBirths(std::size_t emitter, const Step& step, std::vector<Births>& births);
    MarkSink* marks() const { return _marks; }

    /// How many copies of the effect may have particles: its own, and one for each spawn.
    std::size_t copies() const {
        return std::max<std::size_t>((hasOwnBirths() ? 1 : 0) + (_spawns ? _spawns->aliveCount() : 0), 1);
    }
    const Spawns* spawns() const { return _spawns.get(); }

    /// The most steps from a birth to the last death among its descendants, with the living particles' parameters.
    std::int64_t longestWindow() const { return _longestWindow; }

    /// The share of a trigger's children that are born. Thinning that their parents have had counts for them too.
    double childShare(const Trigger& trigger, std::size_t target) const;

    /// Records that the emitter has dropped a birth in this step for lack of room.
    void noteOverflow(std::size_t emitter) { _emitters[emitter].lastOverflow = _lastOverflow = _step; }

    /// Turns one of the wiring's switches, from the next step on.
    void turn(std::size_t switchIndex, bool on);

    /// Ends all births for a trigger. Unlike a stop by the host, it lasts only until the next restart.
    void halt();

    /// Whether the step that is being taken ends after a halt or a stop.
    bool hasEndedBirths() const { return _isHalted || timeOf(_step) > _controls.stopTime; }

private:
    struct Emitter {
        Schedule schedule;
        std::int64_t lastOverflow = -1;
    };

    bool hasOwnBirths() const { return !settings().spawnsOnly && !_playsOnlySpawns; }
    double lastBirth() const;
    void changeParameters(const ParameterValues& values);
    void findReaches();
    const Reach& findPresentReach(std::size_t emitter) const;
    void setGroundInputs();
    bool followSpawns(const osg::Matrixd& placement);
    void setPlacementInputs(const osg::Matrixd& start);

    std::shared_ptr<const CompiledEffect> _compiled;
    std::unique_ptr<Backend> _backend;
    const Present& _present;
    slabs::Vector<Emitter> _emitters;
    Inputs _inputs;
    const Globe* _inputsGlobe = nullptr; ///< The one for which the inputs were worked out. It is only compared.
    MarkSink* _marks = nullptr;
    Controls _controls;

    std::int64_t _step = -1;
    bool _isHalted = false;
    bool _hasDefaultParameters = true;
    bool _keepsHits = false;
    bool _playsOnlySpawns = false;
    bool _isAtRest = false;               ///< Whether the inputs are those of a step with no move.
    double _travelled = 0.0;              ///< Metres, in the last step.
    std::uint64_t _bornBeforeRestart = 0; ///< The births that the last seek passed over.
    std::int64_t _longestWindow = 0;
    std::int64_t _lastOverflow = -1;
    std::int64_t _lastFocusMove = -1;
    osg::Matrixd _placement;

    std::unique_ptr<RecentParameters> _recentParameters; ///< Null while they have always been the default ones.
    slabs::Vector<Reach> _ownReaches;
    const Reach* _reaches = nullptr; ///< Its own, or the effect's for the default parameters.
    mutable std::unique_ptr<std::vector<std::pair<Extremes, Reach>>> _presentReaches; ///< See findPresentReach().
    std::vector<std::size_t> _actions;
    std::vector<std::size_t> _takenActions; ///< Those of the last step.
    std::unique_ptr<Spawns> _spawns;        ///< Null unless the effect is compiled for spawns.
};

} // namespace osgParticleLesson
