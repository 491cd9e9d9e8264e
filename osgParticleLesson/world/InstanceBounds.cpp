#include "world/InstanceBounds.h"

namespace osgParticleLesson {
namespace {

/// Replaces the box with one of the effect's `homeRadius`, if it has one. Viewers take their home position from the
/// first bound. Returns true if it has.
bool applyHomeRadius(const Effect& effect, osg::BoundingBoxd& box) {
    const osg::Vec3d half = osg::Vec3d(1.0, 1.0, 1.0) * (effect.get("homeRadius").toNumber() / std::sqrt(3.0));
    if (half.x() > 0.0) box.set(effect.get("target").toVector() - half, effect.get("target").toVector() + half);
    return half.x() > 0.0;
}

Frame::Extent extentOf(const Timeline& timeline, std::size_t emitter, const osg::BoundingBoxd& box,
                       const TypicalBounds& typical) {
    const Reach& reach = timeline.reach(emitter);
    Frame::Extent extent;
    extent.count = static_cast<std::uint32_t>(timeline.backend().estimateOf(emitter));
    extent.coverage = static_cast<float>(typical.coverages[emitter] * reach.radius * reach.radius);
    if (!box.valid()) return extent;
    const osg::Vec3d core = (box._max - box._min) / 2.0 - osg::Vec3d(1.0, 1.0, 1.0) * reach.radius;
    extent.sphere.set(box.center(), static_cast<float>(core.length() + reach.radius + 1e-7 * box.center().length()));
    if (timeline.compiled()->emitters[emitter].hasPieces)
        extent.margin = static_cast<float>(
            reach.radius + reach.offset.center().length() + reach.offset.radius() +
            std::sqrt(3.0) * (reach.travel * timeline.backend().fastestOf(emitter) + timeline.extraTravel(emitter)));
    return extent;
}

/// The radius of a box whose corners are rounded.
template <typename Box> double radiusOf(const Box& box, double cornerRadius) {
    return (osg::Vec3d(box._max - box._min) / 2.0 - osg::Vec3d(1.0, 1.0, 1.0) * cornerRadius).length() + cornerRadius;
}

osg::BoundingSphere sphereOf(const InstanceBounds::OfBatch& batch) {
    if (!batch.box.valid()) return {};
    return {batch.box.center(), static_cast<float>(radiusOf(batch.box, batch.cornerRadius))};
}

/// Makes `known` hold the box, with some slack so that it seldom changes. Returns true if it has.
bool follow(osg::BoundingBox& known, const osg::BoundingBoxd& box, double cornerRadius) {
    constexpr double slack = 0.03;
    constexpr double loosest = 1.12;
    if (known.contains(box._min) && known.contains(box._max) &&
        radiusOf(known, cornerRadius) <= loosest * radiusOf(box, cornerRadius))
        return false;
    const double rounding = 1e-6 * std::max({box._min.length(), box._max.length(), 1e3});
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

bool InstanceBounds::fit(const Timeline& timeline, Frame* frame) {
    if (frame) frame->extents.resize(timeline.compiled()->emitters.size());
    // The typical bounds are those of the default parameters. With others they only stand in until the cloud has
    // formed.
    const bool isTypical = timeline.hasDefaultParameters() || !timeline.hasSettled();
    bool hasChanged = false;
    for (std::size_t index = 0; index < _batches.size(); ++index) {
        const Material& material = _materials->batches[index];
        OfBatch& batch = _batches[index];
        batch.count = 0;
        batch.isKnown = !material.look().isEverywhere;
        osg::BoundingBoxd box;
        double cornerRadius = std::numeric_limits<double>::infinity();
        for (const Material::Member& member : material.members) {
            batch.count += timeline.backend().countOf(member.index);
            const Reach& reach = timeline.reach(member.index);
            const osg::BoundingBoxd actual =
                material.look().isEverywhere ? osg::BoundingBoxd() : timeline.bound(member.index);
            if (frame) frame->extents[member.index] = extentOf(timeline, member.index, actual, *_typical);
            if (material.look().isEverywhere) continue;
            const osg::BoundingBoxd steady = reach.around(_typical->cores[member.index]);
            cornerRadius = std::min(cornerRadius, reach.radius);
            box.expandBy(actual);
            batch.isKnown = batch.isKnown && actual.valid();

            // Particles that the emitter has left far behind must not push the near plane out.
            if (timeline.settings().spawnsOnly && (actual.valid() || timeline.inputs().focus())) continue;
            if (!actual.valid() || (isTypical && (actual.intersects(steady) || !member.emitter->world)))
                box.expandBy(steady);
        }
        if (!box.valid()) continue;
        if (timeline.present().stepsTaken == 0 && applyHomeRadius(*timeline.compiled()->effect, box))
            cornerRadius = 0.0;
        if (follow(batch.box, box, cornerRadius) || static_cast<float>(cornerRadius) < batch.cornerRadius) {
            batch.cornerRadius = static_cast<float>(cornerRadius);
            hasChanged = true;
        }
    }
    if (!hasChanged) return false;

    osg::BoundingBox all;
    for (const OfBatch& batch : _batches) all.expandBy(sphereOf(batch));
    _sphere = {all.center(), all.valid() ? 0.0F : -1.0F};
    for (const OfBatch& batch : _batches)
        if (batch.box.valid()) _sphere.expandRadiusBy(sphereOf(batch));
    return true;
}

osg::BoundingSphere InstanceBounds::typical() const { return _typical->all; }

} // namespace osgParticleLesson
