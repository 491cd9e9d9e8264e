#pragma once

#include "kernel/Schedule.h"

#include <optional>

namespace osgParticleLesson {

struct PlacedWind;

/// The recorded inputs that stay in force until they are changed.
struct Controls {
    ParameterValues values;
    osg::Vec3d wind{};
    double quality = 1.0;
    double stopTime = never; ///< When births end.
    bool isPlaced = true;
    std::shared_ptr<const PlacedWind> windField{};
    double hostLead = 0.0; ///< As in Conditions.
};

/// A timeline's state at the end of a step, without its particles. A replay starts from one.
struct Milestone {
    std::int64_t step = -1;
    Controls controls;
    std::optional<osg::Vec3d> focus;            ///< As in Inputs.
    slabs::Vector<Schedule::Progress> progress; ///< One for each birth source. It is empty at the effect's start.
};

} // namespace osgParticleLesson
