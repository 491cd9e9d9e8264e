#pragma once

#include "kernel/SpawnFrame.h"

#include <osg/Vec4f>

#include <memory>
#include <vector>

namespace osgParticleLesson {

/// A birth that an event asks for, in the space of the emitter that gets it.
struct ChildBirth {
    std::uint64_t id = 0;
    float age = 0.0F; ///< In steps, at the start of the step that takes it in.
    osg::Vec3f anchor;
    osg::Vec3f position;
    osg::Vec3f velocity;
    osg::Vec4f color;
    std::shared_ptr<const SpawnFrame> spawn{};
    osg::Vec3f normal{}; ///< As event::Normal.
    std::array<float, mostInherited> inherited{};
};

/// What the triggers that act on whole emitters have done to particles at the end of a step.
struct Decisions {
    std::vector<std::size_t> emptied; ///< Emitters whose particles have all gone.
    std::vector<std::pair<std::size_t, ChildBirth>>
        children; ///< Each with its emitter. They are born in the next step.
};

} // namespace osgParticleLesson
