#include "gpu/GpuBound.h"

#include "gpu/Plan.h"

namespace osgParticleLesson {

void GpuBound::pass(const Timeline& timeline, std::int64_t step) {
    addPlace(timeline, timeline.path().atStep(), timeline.timeOf(step));
}

void GpuBound::addPlace(const Timeline& timeline, const osg::Matrixd& placement, double time) {
    double longestLife = 0.0;
    for (const CompiledEmitter& emitter : timeline.compiled()->emitters)
        longestLife = std::max(longestLife, findLongestLife(emitter));
    _places.add({placement.getTrans(), placement.getTrans()}, time, longestLife);
}

void GpuBound::follow(const Timeline& timeline) {
    if (const double speed =
            std::max(timeline.conditions().wind.length(), timeline.inputs().vector(input::Velocity).length());
        speed > _speed) {
        _speed = std::max(1.5 * speed, 1.0);
        _ranges.clear();
        for (const CompiledEmitter& emitter : timeline.compiled()->emitters)
            _ranges.push_back(std::min(findRange(*timeline.compiled(), emitter, _speed), 1e9));
    }

    const osg::Matrixd& localToWorld = timeline.path().next();
    _localToWorld = timeline.nodeToWorld();
    addPlace(timeline, localToWorld, timeline.time());
    const osg::Vec3d scale = localToWorld.getScale();
    _largestScale = std::max({_largestScale, scale.x(), scale.y(), scale.z()});
}

osg::BoundingBoxd GpuBound::of(const Timeline& timeline, std::size_t emitter) const {
    const double atRest = timeline.compiled()->derived<GpuPlan>().emitters[emitter].range;
    if (!std::isfinite(atRest)) return {};
    const double range = _ranges.empty() ? atRest : _ranges[emitter];
    const osg::Vec3d ones(1.0, 1.0, 1.0);
    osg::BoundingBoxd box(ones * -range, ones * range);
    if (const osg::BoundingBoxd path = _places.all(); timeline.compiled()->emitters[emitter].world && path.valid()) {
        const osg::Vec3d margin = ones * (range * std::max(_largestScale, 1.0));
        box = transformed({path._min - margin, path._max + margin}, osg::Matrixd::inverse(_localToWorld));
    }
    return timeline.reach(emitter).around(box);
}

} // namespace osgParticleLesson
