#pragma once

#include "kernel/Schedule.h"
#include "sim/replay/Command.h"
#include "sim/replay/PathRecord.h"

namespace osgParticleLesson {

/// The timed record of a simulation's inputs, from which its past is played again. A simulation has none until an
/// input changes.
struct History : slabs::Allocated {
    /// The schedules' state at the end of a step. Particles are not kept.
    struct Checkpoint {
        std::int64_t step = -1;
        std::size_t commandsBefore = 0; ///< The commands played so far, including forgotten ones.
        ParameterValues values;
        Conditions conditions;
        double stopTime = never;
        std::uint32_t spawnCount = 0;
        std::vector<Schedule::Progress> progress; ///< One for each birth source. It is empty at the effect's start.
    };

    /// The latest moment that has been played, while the simulation is before it.
    struct End {
        double time = 0.0;
        std::int64_t step = 0;
        osg::Matrixd placement;
    };

    /// The host's current inputs, which may differ from the recorded ones that are being played.
    struct Present {
        osg::Matrixd placement;
        osg::Matrixd inverse;
        Conditions conditions;
        bool hasMoved = false;     ///< Whether the placement has changed since the clock went back.
        bool wasElsewhere = false; ///< Whether the last advance's placement was not the record's.
    };

    /// Adds a command that has just been carried out, or replaces one that it makes pointless.
    void addPlayed(const Command& command);

    /// Adds a command whose time the host has given. Returns true if that time has been played already, and must be
    /// played again.
    bool addSupplied(const Command& command, std::int64_t playedStep);

    /// Notes where the advance that follows the newest commands ends.
    void closeCommands(double until);

    /// Moves the commands that no advance has followed yet to `unresolved`.
    void takeBackNewest(bool onlyEvents);

    /// Whether a command that comes in an advance between those times is in the record. Each event there counts once.
    bool findRepeat(const Command& command, double from, double to, const osg::Vec3d& current);

    /// Forgets what comes after the step and after `played`, apart from what was supplied.
    void discardFuture(std::int64_t step);

    /// Forgets what no replay from that step on needs.
    void forgetBefore(std::int64_t step, bool keepsTravel);

    /// The last checkpoint at or before the step, or else the first. There must be at least one.
    const Checkpoint& checkpointFor(std::int64_t step) const;

    bool changesParameters() const;

    Ring<Command> commands;          ///< In the order of their steps.
    std::size_t played = 0;          ///< How many of them have been carried out.
    std::size_t forgotten = 0;       ///< How many there were before them.
    std::vector<Command> unresolved; ///< From the host, and yet to be compared with the record.
    Ring<Checkpoint> checkpoints;
    PathRecord path;
    PlacementFunction suppliedPath;
    bool hasSupplied = false;
    bool isStale = false;        ///< Whether its past has changed since that was played.
    std::int64_t lostUntil = -1; ///< A replay that starts before this step lacks some input.
    std::int64_t nextUpkeep = 0; ///< The step at which old inputs are next forgotten.
    /// Whether the state depends only on the recent past. It is unset until old inputs are first forgotten.
    std::optional<bool> isWindowed;
    std::optional<End> end;
    std::optional<Present> present; ///< Set while there is an `end`, or a supplied path.
};

} // namespace osgParticleLesson
