#pragma once

#include "base/Ring.h"
#include "render/Footprint.h"
#include "sim/Timeline.h"

#include <osg/Node>

namespace osgParticleLesson {

/// The demands of the effects below one node that has a budget, from which each one's share follows a frame later.
class SharedBudget {
public:
    struct Demand {
        double importance = 0.0;
        osg::Vec2d thinnable; ///< The particles and the pixels that it would have if it were not thinned.
        osg::Vec2d fixed;     ///< The particles and the pixels that cannot be thinned.
    };

    /// Notes one effect's demand, and returns the share of its particles that it may keep.
    double claim(const Demand& demand, const osg::Vec2d& limits, unsigned int frameNumber);

private:
    void settle(const osg::Vec2d& limits);

    std::vector<Demand> _demands;
    unsigned int _frameNumber = 0;
    double _threshold = 0.0; ///< Effects that are at least as important are left whole.
};

/// One instance's part in a budget.
class BudgetShare {
public:
    /// A camera has the instance in view. `width` is that of its bound, in pixels.
    void see(const Footprint& footprint, double width);

    /// Call in each update. Returns the share of its particles that the instance may keep.
    double update(const osg::Node& owner, SharedBudget& shared, const Timeline& timeline, double priority,
                  unsigned int frameNumber);

private:
    /// A share that was granted, and is kept while particles fade in response to it.
    struct Given {
        double time;
        double share;
    };

    void followPopulation(const Timeline& timeline);

    Footprint _seen; ///< What all cameras have seen since the last update.
    double _width = 0.0;
    Ring<Given> _given;
    double _population = 1.0; ///< About the share of its particles that are alive.
    double _time = 0.0;
    osg::Vec2d _demand;
};

} // namespace osgParticleLesson
