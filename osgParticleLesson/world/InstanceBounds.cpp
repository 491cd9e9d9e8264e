#include "world/InstanceBounds.h"

namespace osgParticleLesson {
namespace {

/// Replaces the box with one of the effect's `homeRadius`, if it has one. Viewers take their home position from the
/// first bound.
void applyHomeRadius(const Effect& effect, osg::BoundingBoxd& box) {
    const osg::Vec3d half = osg::Vec3d(1.0, 1.0, 1.0) * (effect.get("homeRadius").toNumber() / std::sqrt(3.0));
    if (half.x() > 0.0) box.set(effect.get("target").toVector() - half, effect.get("target").toVector() + half);
}

/// Makes `known` hold the box, with some slack so that it seldom changes. Returns true if it has.
bool follow(osg::BoundingBox& known, const osg::BoundingBoxd& box) {
    constexpr double slack = 0.03;
    constexpr double loosest = 1.2;
    if (!box.valid() ||
        (known.contains(box._min) && known.contains(box._max) && known.radius2() <= loosest * loosest * box.radius2()))
        return false;
    const double rounding = 1e-6 * std::max(box._min.length(), box._max.length());
    const osg::Vec3d margin = (box._max - box._min) * slack + osg::Vec3d(rounding, rounding, rounding);
    known.set(box._min - margin, box._max + margin);
    return true;
}

} // namespace

void InstanceBounds::reset(const Timeline& timeline, const Materials& materials) {
    _typical = &timeline.compiled()->derived<TypicalBounds>();
    _materials = &materials;
    _batches.assign(materials.batches.size(), {});
    _sphere.init();
    fit(timeline);
}

bool InstanceBounds::fit(const Timeline& timeline) {
    bool hasChanged = false;
    for (std::size_t index = 0; index < _batches.size(); ++index) {
        const Material& material = _materials->batches[index];
        OfBatch& batch = _batches[index];
        batch.count = 0;
        batch.isKnown = !material.look().isEverywhere;
        osg::BoundingBoxd box;
        for (const Material::Member& member : material.members) {
            batch.count += timeline.backend().countOf(member.index);
            if (material.look().isEverywhere) continue;
            const osg::BoundingBoxd& usual = _typical->bounds[member.index];
            const osg::BoundingBoxd& offset = timeline.reach(member.index).offset;
            const osg::BoundingBoxd steady(usual._min + offset._min, usual._max + offset._max);
            const osg::BoundingBoxd actual = timeline.bound(member.index);
            box.expandBy(actual);
            batch.isKnown = batch.isKnown && actual.valid();

            // Particles that the emitter has left far behind must not push the near plane out.
            if (timeline.settings().spawnsOnly && (actual.valid() || timeline.inputs().focus())) continue;
            if (!actual.valid() || actual.intersects(steady) || !member.emitter->world) box.expandBy(steady);
        }
        if (timeline.stepsTaken() == 0 && box.valid()) applyHomeRadius(*timeline.compiled()->effect, box);
        hasChanged = follow(batch.box, box) || hasChanged;
    }
    if (!hasChanged) return false;

    // This is how osg::Group would work it out from the drawables.
    osg::BoundingBox all;
    for (const OfBatch& batch : _batches) all.expandBy(osg::BoundingSphere(batch.box));
    _sphere = {all.center(), all.valid() ? 0.0F : -1.0F};
    for (const OfBatch& batch : _batches)
        if (batch.box.valid()) _sphere.expandRadiusBy(osg::BoundingSphere(batch.box));
    return true;
}

osg::BoundingSphere InstanceBounds::typical() const {
    osg::BoundingBox box;
    for (const osg::BoundingBoxd& each : _typical->bounds) box.expandBy(osg::BoundingBox(each._min, each._max));
    return box;
}

} // namespace osgParticleLesson
