#pragma once

#include "cpu/Census.h"
#include "cpu/Colliders.h"
#include "cpu/Frame.h"
#include "cpu/Pool.h"
#include "cpu/RecentBox.h"
#include "kernel/Analysis.h"

#include <osgParticleLesson/Simulation.h>

namespace osgParticleLesson {

/// About 3,000 years. Step numbers stay exact in a double up to here.
inline constexpr double latestTime = 1e11;

/// The private side of a Simulation: its clock, its inputs and its emitters. Simulation.h has the contracts.
class Engine {
public:
    struct Emitter {
        Schedule schedule;
        Pool pool;
        Reach reach;
        std::uint64_t born = 0; ///< Since the replay began.
        std::vector<Offspring> inbox{};
        std::unique_ptr<RecentBox> trailed{}; ///< Where its trails may lie, if it has any.
        Census census{};                      ///< This and the next are for a scripted engine.
        double longestLife = -1.0; ///< In steps, with the parameters as they are; negative until it is needed.
    };

    /// A `scripted` engine moves no particles, but writes its steps into a Script.
    explicit Engine(std::shared_ptr<const Program> program, bool scripted = false);

    /// The steps that bring a context to the cue from nothing.
    static Script::Steps scriptOfSeek(std::shared_ptr<const Program> program, const Cue& cue,
                                      const osg::Matrixd& placement);

    static Engine& of(Simulation& simulation) { return *simulation._engine; }
    static const Engine& of(const Simulation& simulation) { return *simulation._engine; }

    /// Gives the simulation another program. It keeps its settings, placement and colliders.
    static void replaceProgram(Simulation& simulation, std::shared_ptr<const Program> program, bool scripted);

    const std::shared_ptr<const Program>& program() const { return _program; }
    const std::vector<Emitter>& emitters() const { return _emitters; }
    const ParameterValues& parameters() const { return _values; }
    bool overrides(const std::string& parameter) const { return _overrides.count(parameter) > 0; }
    const std::optional<std::uint32_t>& ownSeed() const { return _seed; }
    std::uint32_t seed() const { return _seed.value_or(_program->seed); }
    double time() const { return _time; }
    bool isExact() const { return _exact; }
    bool isStopped() const { return _stopTime != never; }
    bool isFinished() const;

    /// Whether its births go on for ever, as things stand.
    bool isEndless() const { return lastBirth() == never; }
    const Conditions& conditions() const { return _conditions; }
    const osg::Matrixd& placement() const { return _nextPlacement; }

    /// Of the emitter, in the last step.
    osg::Vec3d velocity() const { return _inputs.vector(input::Velocity); }

    /// How many steps it has ever worked through.
    std::uint64_t stepsTaken() const { return _stepsTaken; }

    /// What a step uses.
    void trace(Footprint& footprint) const {
        footprint.add(this, sizeof *this);
        footprint.add(_emitters);
        footprint.add(_inputs.words(), input::FirstParameter * sizeof(float));
        footprint.add(_births.data(), sizeof(Births));
        for (const Emitter& emitter : _emitters) {
            footprint.add(emitter.schedule.progress(), cacheLine);
            emitter.pool.trace(footprint);
        }
    }

    bool hasNewParameters() const { return _values != _appliedValues; }
    bool isScripted() const { return _script != nullptr; }

    /// For a scripted engine, the most that there can be, unless it has adopted the last step's.
    std::size_t count() const;
    std::uint64_t born() const { return _born; }
    std::uint64_t collisions() const { return _collisions; }
    const std::vector<Hit>& hits() const { return _hits; }
    void keepHits(bool keeps) { _keepsHits = keeps; }
    Colliders& colliders() { return _colliders; }
    const Colliders& colliders() const { return _colliders; }

    /// Takes over the other's own seed, its set parameters and whether it keeps hits, and starts again.
    void takeSettings(const Engine& other);

    void setSeed(std::uint32_t seed);
    bool setParameter(const std::string& name, double value);
    bool trigger(const std::string& action);
    void setPlacement(const osg::Matrixd& localToWorld);
    void teleport() { _teleports = true; }
    void setConditions(const Conditions& conditions);

    void setStopped(bool stopped);
    void limitCapacities(std::uint32_t most);

    void advanceTo(double time);
    /// The same for a finished engine, which then no longer knows where it is.
    void idleUntil(double time) {
        _time = std::min(time, latestTime);
        _step = stepAt(_time);
        _teleports = true;
        _hits.clear();
    }
    /// `effort` is the share of the usual budget that it may spend on replaying.
    void seek(double time, double effort = 1.0);

    /// Advances, or seeks if that takes fewer steps.
    void catchUp(double time);

    /// Gives a scripted engine the particles of its last step, and the births and hits since it last started.
    void adopt(const std::vector<std::vector<const float*>>& particles, std::uint64_t born, std::uint64_t collisions);

    /// Gives a scripted engine the hits that have come in since its last advance.
    void hear(std::vector<Hit> hits);

    /// The inputs with which render kernels show the last step as it is.
    Inputs inputsAtLastStep() const;

    /// Fills an empty frame with the particles as they are at time().
    void fill(Frame& frame);

    /// Holds what the last frame draws of one emitter, in the node's coordinates.
    osg::BoundingBoxd bound(std::size_t emitter) const;

private:
    struct Replay {
        std::int64_t firstBirths; ///< The step whose births are the oldest that matter.
        std::int64_t firstStep;
        bool isExact;
        std::int64_t opening = -1; ///< Steps up to this one are played first, to find out which emitters stop.
    };

    std::int64_t stepAt(double time) const;
    double timeOf(std::int64_t step) const;
    double lastBirth() const;
    void stepTo(double time);
    void applyShares();
    void applyStop();
    void previewBirths(std::size_t emitter, double lead, std::vector<Births>& births) const;
    Replay planReplay(std::int64_t target, double effort) const;
    void replay(const Replay& plan, double time);
    void restartAfter(std::int64_t step);
    void applyParameters();
    void moveTo(double share);
    void noteHits(unsigned int emitter);
    void stepEmitter(std::size_t index, bool leaps);
    void resetTriggers();
    std::optional<Event> findEmitterEvent(std::size_t index);
    void checkEmitterTriggers();
    void carryOut(const Trigger& trigger, const Event& event);
    void emit(const Trigger& trigger, const Event& event, std::size_t target);
    void turn(std::size_t switchIndex, bool on);
    void writeCue(Frame& frame, double lead);
    /// Later than the next step, the births since the last are moved there in one leap.
    void takeStep(std::int64_t step);

    std::shared_ptr<const Program> _program;
    std::vector<Emitter> _emitters;
    Inputs _inputs;
    std::vector<Births> _births;
    std::vector<std::size_t> _pendingActions;
    std::vector<bool> _conditionsMet;         ///< For each trigger, after the last step.
    std::size_t _emittersStepped = 0;         ///< In the wiring's order, within the step at hand.
    std::map<std::string, double> _overrides; ///< They outlive programs that lack their parameters.
    ParameterValues _values;
    ParameterValues _appliedValues;
    std::optional<std::uint32_t> _seed;
    std::int64_t _step = -1; ///< The last one taken. Step 0 takes no time, and holds the first births.
    double _time = 0.0;
    double _stopTime = never;
    double _travelled = 0.0; ///< Metres, in the step at hand.

    Conditions _conditions;
    std::uint64_t _stepsTaken = 0;
    std::uint64_t _born = 0;
    std::uint64_t _collisions = 0;
    std::vector<Hit> _hits;
    bool _keepsHits = false;
    Colliders _colliders;
    std::shared_ptr<Script> _script;
    std::uint64_t _bornBeforeReplay = 0;
    bool _hasRestarted = true; ///< Since the last step.
    bool _hasAdopted = false;  ///< Likewise.
    bool _exact = true;
    bool _isHalted = false;  ///< By a trigger.
    bool _ends = false;      ///< After the step at hand.
    bool _teleports = false; ///< To the next placement.
    bool _resting = true;    ///< Whether all three placements, and both of the inputs', are the same.
    osg::Matrixd _nextPlacement;
    osg::Matrixd _placement;     ///< At `_time`.
    osg::Matrixd _stepPlacement; ///< At the end of `_step`.
};

} // namespace osgParticleLesson
