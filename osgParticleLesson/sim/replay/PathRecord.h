#pragma once

#include "base/Ring.h"

#include <osg/Matrixd>

#include <array>
#include <cstdint>
#include <optional>

namespace osgParticleLesson {

/// Where the emitters were in each step. A step in which they did not move takes no room.
class PathRecord {
public:
    /// Forgets everything, as if they had always been there.
    void start(const osg::Matrixd& placement);

    /// Records a step's placements. Steps must come in order. `expected` is the number of keys to reserve room for.
    void add(std::int64_t step, const osg::Matrixd& start, const osg::Matrixd& end, std::size_t expected);

    osg::Matrixd endOf(std::int64_t step) const;

    /// The placement to which the emitters jumped at the start of the step, or nothing if they did not jump.
    std::optional<osg::Matrixd> jumpBefore(std::int64_t step) const;

    /// The first step after `step` in which the emitters moved, or the largest integer if there is none.
    std::int64_t nextMoveAfter(std::int64_t step) const;

    void forgetAfter(std::int64_t step);

    /// Forgets the placements that steps from `step` on do not need. Returns the step of the oldest that is left, or -1
    /// if none was forgotten.
    std::int64_t forgetBefore(std::int64_t step);

    std::size_t size() const { return _keys.size(); }

private:
    struct Key {
        std::int64_t order = 0;           ///< Twice the step, plus 1 for its end.
        std::array<double, 12> numbers{}; ///< The matrix without its last column.

        bool has(const osg::Matrixd& placement) const;
        void set(std::int64_t newOrder, const osg::Matrixd& placement);
        osg::Matrixd matrix() const;
    };

    std::size_t countUpTo(std::int64_t order) const {
        return _keys.countWhile([&](const Key& key) { return key.order <= order; });
    }

    Key _last;       ///< A copy of the newest, so that adding a key reads nothing that is far off in memory.
    Ring<Key> _keys; ///< The first stands for all earlier steps too.
};

} // namespace osgParticleLesson
