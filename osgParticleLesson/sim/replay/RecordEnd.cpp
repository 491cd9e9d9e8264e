#include "sim/replay/RecordEnd.h"

#include "kernel/Transforms.h"

namespace osgParticleLesson {
namespace {

/// A host's placement is on the recorded path if it is within this many metres of it, at a time that is within
/// `leastSlack` seconds, or a frame and a half.
constexpr double pathTolerance = 0.5;
constexpr double leastSlack = 0.1;

/// Whether two placements are the same but for rounding, as to floats, and for `more` metres.
bool areNear(const osg::Matrixd& one, const osg::Matrixd& other, double more = 0.0) {
    constexpr double mostTurn = 0.2;
    constexpr double floatRounding = 1.5e-7;
    for (int row = 0; row < 3; ++row) {
        const osg::Vec3d axis(one(row, 0), one(row, 1), one(row, 2));
        if ((axis - osg::Vec3d(other(row, 0), other(row, 1), other(row, 2))).length2() >
            mostTurn * mostTurn * axis.length2())
            return false;
    }
    return (one.getTrans() - other.getTrans()).length() <=
           pathTolerance + more + floatRounding * one.getTrans().length();
}

} // namespace

osg::Matrixd RecordEnd::placementAt(const Record& record, double when) const {
    const CompiledEffect& compiled = record.compiled();
    when = std::clamp(when, 0.0, time);
    const std::int64_t step = stepAt(compiled, when);
    const bool isLast = step == stepAt(compiled, time);
    const double share = (when - timeOf(compiled, step)) / (isLast ? time - timeOf(compiled, step) : compiled.step);
    if (!(share > 1e-6) || (!isLast && record.path.nextMoveAfter(step) > step + 1)) return record.path.endOf(step);
    const std::optional<osg::Matrixd> jump = record.path.jumpBefore(step + 1);
    const osg::Matrixd start = jump ? *jump : record.path.endOf(step);
    return between(start, isLast ? placement : record.path.endOf(step + 1), std::min(share, 1.0));
}

bool RecordEnd::isOnPath(const Record& record, const osg::Matrixd& given, double when, double frame) const {
    const double slack = std::max(leastSlack, 1.5 * frame);
    const osg::Matrixd recorded = placementAt(record, when);
    if (areNear(recorded, given) || (when + slack >= time && areNear(placement, given))) return true;

    // The record joins frames by straight lines, so the tolerance grows with the path's curvature.
    const double reach = std::min({leastSlack, when, time - when});
    const osg::Vec3d before = placementAt(record, when - reach).getTrans();
    const double bend = (recorded.getTrans() - (before + placementAt(record, when + reach).getTrans()) / 2.0).length();
    constexpr int pieces = 12;
    osg::Matrixd start = placementAt(record, when - slack);
    for (int piece = 1; piece <= pieces; ++piece) {
        const osg::Matrixd end = placementAt(record, when + slack * (2.0 * piece / pieces - 1.0));
        const osg::Vec3d way = end.getTrans() - start.getTrans();
        const double share = (given.getTrans() - start.getTrans()) * way / std::max(way.length2(), 1e-12);
        if (areNear(between(start, end, std::clamp(share, 0.0, 1.0)), given, bend)) return true;
        start = end;
    }
    return false;
}

} // namespace osgParticleLesson
