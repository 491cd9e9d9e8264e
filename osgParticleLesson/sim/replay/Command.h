#pragma once

#include <osgParticleLesson/Simulation.h>

namespace osgParticleLesson {

/// One thing that a host has told a simulation, apart from its placement.
struct Command {
    enum class Kind { Parameter, Wind, Quality, Placed, Stop, Action, Spawn };

    /// Whether the command is a single event, as opposed to a setting that stays in force.
    bool isEvent() const { return kind >= Kind::Action; }

    bool setsSameAs(const Command& other) const { return kind == other.kind && index == other.index; }

    Kind kind = Kind::Parameter;
    std::size_t index = 0; ///< Of the parameter or the action.
    osg::Vec3d value{};    ///< The wind, or else one number in X. For a Stop, 1 stops births and 0 resumes them.
    std::shared_ptr<const SpawnPoint> spawn{};

    double time = 0.0;       ///< The effect's time when the command took effect.
    double until = -1.0;     ///< The end of the advance that followed; negative before that.
    std::int64_t step = 0;   ///< The first step that it acts on.
    bool isSupplied = false; ///< Whether the host gave its time, so that nothing discards it.
    bool isRepeated = false; ///< Whether the host has given it again since the clock last went back.
};

} // namespace osgParticleLesson
