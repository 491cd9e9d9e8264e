#pragma once

#include "kernel/CompiledEffect.h"

#include <osg/BoundingBox>

/// Static analysis of an effect, by interval arithmetic on its kernels.
namespace osgParticleLesson {

using ParameterRanges = slabs::Vector<Interval>;

/// The range of values that each of the emitter's columns can hold, for any setting of the parameters.
std::vector<Interval> findColumnRanges(const CompiledEffect& compiled, const CompiledEmitter& emitter);

/// The longest that a particle can be stored with these parameters, in seconds: its life and its lingering.
double findLife(const CompiledEffect& compiled, const CompiledEmitter& emitter, const ParameterValues& values);

/// The same, if it was born with any parameters in those ranges.
double findLifeWithin(const CompiledEffect& compiled, const CompiledEmitter& emitter, const ParameterRanges& born);

/// The same, for any setting of the parameters.
double findLongestLife(const CompiledEmitter& emitter);

/// An upper bound on how far, along any axis, a particle is drawn from where the emitter was at its birth. It holds for
/// any history of the parameters, if the emitter is not scaled up, and is infinite if no bound can be found. `speed` is
/// the largest that any component of the wind or of the emitter's velocity has been.
double findRange(const CompiledEffect& compiled, const CompiledEmitter& emitter, double speed);

/// Like findRange(), but for particles that are at most `steps` old, with these parameters, and ignoring obstacles.
double findEarlyRange(const CompiledEffect& compiled, const CompiledEmitter& emitter, double speed,
                      const ParameterValues& values, int steps);

/// Where a particle can be drawn, measured from its position.
struct Reach {
    osg::BoundingBoxd offset; ///< In the emitter's coordinates.
    double travel = 0.0;      ///< Seconds: the extra distance drawn, per unit of speed.
    double radius = 0.0;      ///< In the emitter's units.
    float aspect = 1.0F;      ///< The most of drawn::Aspect.
    float stretch = 0.0F;     ///< The most of drawn::Stretch.

    /// Whether a formula has most likely left it with no limit but its field's.
    bool isVast() const { return radius > 1e3 || offset.radius2() > 1e8; }

    /// Expands a box of particle positions to enclose what is drawn of those particles.
    osg::BoundingBoxd around(const osg::BoundingBoxd& box) const {
        const osg::Vec3d margin(radius, radius, radius);
        return {box._min + offset._min - margin, box._max + offset._max + margin};
    }
};

/// What is known of the particles that are alive.
struct Extremes {
    double fastest = never;    ///< As Backend::fastestOf().
    double latest = never;     ///< The most that input::Time is.
    double suppliedSize = 1.0; ///< The largest that a host has given them.
};

/// For particles that were born with parameters in those ranges, and are drawn with these values.
Reach findReach(const CompiledEffect& compiled, const CompiledEmitter& emitter, const ParameterRanges& born,
                const ParameterValues& values, const Extremes& extremes = {});

/// A warning if a formula leaves the emitter's life or reach with no useful bound, or else empty text.
std::string warnOfEndlessRange(const CompiledEffect& compiled, const CompiledEmitter& emitter);

} // namespace osgParticleLesson
