#include "gpu/GpuBound.h"

#include "gpu/Plan.h"
#include "wind/PlacedWind.h"

namespace osgParticleLesson {
namespace {

constexpr double oldestReadback = 0.5; ///< Seconds.

osg::BoundingBoxd padded(const osg::BoundingBoxd& box, double margin) {
    return box.valid() ? osg::BoundingBoxd(box._min - osg::Vec3d(margin, margin, margin),
                                           box._max + osg::Vec3d(margin, margin, margin))
                       : box;
}

double fastestWindOf(const Timeline& timeline) {
    const Controls& controls = timeline.controls();
    return controls.wind.length() + (controls.windField ? controls.windField->table->fastest : 0.0);
}

} // namespace

void GpuBound::noteStep(const Timeline& timeline, std::int64_t step) {
    addPlace(timeline, timeline.placement(), timeline.timeOf(step));
}

void GpuBound::addPlace(const Timeline& timeline, const osg::Matrixd& placement, double time) {
    double longestLife = 0.0;
    for (const CompiledEmitter& emitter : timeline.compiled()->emitters)
        longestLife = std::max(longestLife, findLongestLife(emitter));
    _places.add({placement.getTrans(), placement.getTrans()}, time, longestLife);
    _recentPlaces.add({placement.getTrans(), placement.getTrans()}, time, oldestReadback);
}

void GpuBound::update(const Timeline& timeline, const GpuReport::Readback* readback) {
    if (const double speed = std::max(fastestWindOf(timeline), timeline.inputs().vector(input::Velocity).length());
        speed > _speed) {
        _speed = std::max(1.5 * speed, 1.0);
        _ranges.clear();
        for (const CompiledEmitter& emitter : timeline.compiled()->emitters)
            _ranges.push_back(std::min(findRange(*timeline.compiled(), emitter, _speed), 1e9));
    }

    const osg::Matrixd& localToWorld = timeline.present().emitters().toWorld;
    _localToWorld = timeline.nodeToWorld();
    addPlace(timeline, localToWorld, timeline.time());
    const osg::Vec3d scale = localToWorld.getScale();
    _largestScale = std::max({_largestScale, scale.x(), scale.y(), scale.z()});
    _measured.clear();
    if (readback && readback->position >= _firstValidPosition &&
        std::abs(timeline.time() - timeline.timeOf(readback->step)) <= oldestReadback)
        padReadback(timeline, *readback);
}

/// Fills `_measured`. Particles in the readback may have moved since, and newer ones lie within findEarlyRange() of the
/// emitter or of their parents.
void GpuBound::padReadback(const Timeline& timeline, const GpuReport::Readback& readback) {
    constexpr double safety = 1.5;
    constexpr double leastAcceleration = 10.0;
    const CompiledEffect& compiled = *timeline.compiled();
    const double delay = std::abs(timeline.time() - timeline.timeOf(readback.step)) + compiled.step;
    const int steps = 1 << static_cast<int>(std::ceil(std::log2(std::max(delay / compiled.step, 8.0))));
    if (timeline.parameters() != std::get<2>(_earlyKey) || _fastest.empty())
        _fastest.assign(compiled.emitters.size(), 0.0);
    if (const decltype(_earlyKey) key(_speed, steps, timeline.parameters()); std::exchange(_earlyKey, key) != key) {
        _earlyRanges.clear();
        _birthRanges.clear();
        for (const CompiledEmitter& emitter : compiled.emitters) {
            _earlyRanges.push_back(findEarlyRange(compiled, emitter, _speed, timeline.parameters(), steps));
            _birthRanges.push_back(findEarlyRange(compiled, emitter, _speed, timeline.parameters(), 0));
        }
    }
    if (!std::all_of(_earlyRanges.begin(), _earlyRanges.end(), [](double range) { return range < 1e4; })) return;

    const osg::Matrixd& toWorld = timeline.nodeToWorld();
    _measured.resize(compiled.emitters.size());
    std::vector<osg::BoundingBoxd> sources(compiled.emitters.size());
    for (const std::size_t index : compiled.wiring.order) {
        const CompiledEmitter& emitter = compiled.emitters[index];
        const GpuReport::Readback::Emitter& seen = readback.emitters[index];
        const double speed =
            seen.speed + fastestWindOf(timeline) + std::max(seen.acceleration, leastAcceleration) * delay;
        if (!emitter.birthSources.empty())
            sources[index].expandBy(emitter.world ? _recentPlaces.all() : osg::BoundingBoxd({}, {}));

        // A bounce can redirect motion along one axis towards any other, hence sqrt(3). The early range is an
        // overestimate, so once speeds have been measured, new particles are assumed to be at most three times as fast
        // as the fastest.
        const double scale = emitter.world ? std::max(_largestScale, 1.0) : 1.0;
        double early = _earlyRanges[index] * scale * (emitter.update.full.code.empty() ? 1.0 : std::sqrt(3.0));
        if (_fastest[index] > 0.0)
            early = std::min(early,
                             _birthRanges[index] * scale + (3.0 * std::max(_fastest[index], speed) + _speed) * delay);
        _fastest[index] = std::max(_fastest[index], seen.speed);
        osg::BoundingBoxd& box = _measured[index] = padded(
            seen.box, safety * speed * (delay + emitter.look.trailSeconds) + timeline.reach(index).travel * speed);
        box.expandBy(padded(sources[index], early));
        for (const std::size_t reported : compiled.wiring.reported[index]) {
            const Trigger& trigger = compiled.wiring.triggers[reported];
            for (std::size_t each = 0;
                 trigger.reaction == Reaction::Emit && box.valid() && each < trigger.targets.size(); ++each) {
                const std::size_t target = trigger.targets[each];
                const osg::BoundingBoxd reach = padded(box, safety * speed * delay);
                sources[target].expandBy(compiled.emitters[target].world == emitter.world
                                             ? reach
                                             : transformed(reach, emitter.world ? timeline.worldToNode() : toWorld));
            }
        }
    }
}

osg::BoundingBoxd GpuBound::of(const Timeline& timeline, std::size_t emitter) const {
    const osg::BoundingBoxd range = rangeOf(timeline, emitter);
    if (_measured.empty()) return range;
    const bool isInWorld = timeline.compiled()->emitters[emitter].world;
    const Reach& reach = timeline.reach(emitter);
    osg::BoundingBoxd box = _measured[emitter];
    box = reach.around(!box.valid() ? osg::BoundingBoxd({}, {})
                       : isInWorld  ? transformed(box, timeline.worldToNode())
                                    : box);
    return range.valid() && range.intersects(box) ? range.intersect(box) : box;
}

osg::BoundingBoxd GpuBound::rangeOf(const Timeline& timeline, std::size_t emitter) const {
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
