#pragma once

#include "base/Ring.h"
#include "sim/Steps.h"
#include "sim/replay/PlacementCoder.h"

#include <optional>

namespace osgParticleLesson {

/// Where the emitters were in each step. A step in which they did not move takes no room, and one in which they did is
/// quantised. Steps must be added in order. Only one thread at a time may read it.
class PathRecord {
public:
    /// Forgets everything, as if they had always been there.
    void start(const osg::Matrixd& placement);

    /// They jump at the start of the step.
    void addJump(std::int64_t step, const osg::Matrixd& placement);

    /// `expected` is the number of steps to reserve room for, if the moves go on.
    void addMove(std::int64_t step, const osg::Matrixd& end, bool hasFineAxes, std::size_t expected);

    /// They move evenly from the start of step `first`, for `count` steps.
    void addLine(std::int64_t first, std::int64_t count, const osg::Matrixd& start, const osg::Matrixd& end);

    osg::Matrixd endOf(std::int64_t step) const;

    /// The placement to which they jumped at the start of the step, or nothing if they did not jump.
    std::optional<osg::Matrixd> jumpBefore(std::int64_t step) const;

    /// The first step after `step` in which they may have moved or jumped, or `noStep`.
    std::int64_t nextMoveAfter(std::int64_t step) const;

    void forgetAfter(std::int64_t step);

    /// Forgets most of what steps after `step` do not need.
    void forgetBefore(std::int64_t step);

    /// The path is known from the end of this step on, which is -1 if nothing has been forgotten. Before it, they keep
    /// the oldest velocity that is known.
    std::int64_t knownFrom() const { return _moves ? _moves->knownFrom : -1; }

    /// Metres for each step.
    osg::Vec3d oldestVelocity() const;

    /// Call after start(), if what came before that step is not known.
    void startAt(std::int64_t step, const osg::Vec3d& velocity);

    /// Moves the part that is not known, so that it has that placement at that step, which need not be whole.
    void leadThrough(double step, const osg::Matrixd& placement);

private:
    /// Consecutive steps, or a jump.
    struct Run {
        enum class Kind : std::uint8_t { Moves, Line, Jump };

        std::int64_t end() const { return first + count; }

        std::int64_t first = 0;
        std::int64_t count = 0;
        std::uint64_t position = 0; ///< Of its first bit.
        PlacementCoder::Grid grid{};
        Kind kind = Kind::Moves;
    };

    struct Moves {
        Run last;            ///< A copy of the newest, so that a live step reads nothing that is far off in memory.
        bool isOpen = false; ///< Whether the writer is at the end of that run.
        PlacementCoder writer;
        BitRing bits;
        Ring<Run> runs;

        PlacementCoder reader;
        std::uint64_t readerRun = ~std::uint64_t{0}; ///< The position of the run that it is in.
        std::uint64_t readerPosition = 0;

        std::int64_t knownFrom = -1;
        osg::Vec3d velocity;
        double leadStep = 0.0;
        std::optional<osg::Matrixd> lead; ///< See leadThrough().
    };

    Moves& moves();
    void addRun(Run run);
    std::size_t countUpTo(std::int64_t step) const;
    osg::Matrixd endIn(const Run& run, std::int64_t step) const;

    osg::Matrixd _first;           ///< The placement before the first run.
    std::unique_ptr<Moves> _moves; ///< Null if they have never moved.
};

} // namespace osgParticleLesson
