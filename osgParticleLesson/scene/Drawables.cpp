#include "scene/Drawables.h"

#include <algorithm>

namespace osgParticleLesson {

namespace {

/// Replaces the box with one of the effect's `homeRadius`, if it has one. Viewers take their home position from the
/// first bound.
void applyHomeRadius(const Effect& effect, osg::BoundingBoxd& box) {
    const osg::Vec3d half = osg::Vec3d(1.0, 1.0, 1.0) * (effect.get("homeRadius").toNumber() / std::sqrt(3.0));
    if (half.x() > 0.0) box.set(effect.get("target").toVector() - half, effect.get("target").toVector() + half);
}

} // namespace

void Drawables::rebuild(osg::Group& node, const Timeline& timeline, const BackendChoice& choice) {
    for (const osg::ref_ptr<ParticleDrawable>& drawable : _drawables) node.removeChild(drawable);
    _drawables.clear();
    const std::shared_ptr<const CompiledEffect>& compiled = timeline.compiled();
    _typical = &compiled->derived<TypicalBounds>();
    _frames = std::make_shared<FrameQueue>();
    _materials = &Materials::of(*compiled, choice.source());
    for (const Material& material : materials())
        _drawables.push_back(DrawableSource::makeDrawable({compiled, _frames, &choice.source(), &material}));
    if (choice.needsContextDrawable())
        _drawables.push_back(DrawableSource::makeDrawable(
            {compiled, _frames, &choice.source(), nullptr, choice.reportAwaitingSupport()}));
    for (unsigned int index = 0; index < _drawables.size(); ++index) node.insertChild(index, _drawables[index]);
    _first = _drawables.empty() ? nullptr : _drawables[0].get();
    _firstSource = _drawables.empty() ? nullptr : DrawableSource::of(*_drawables[0]);
    _bound.init();
    fit(timeline);
    node.dirtyBound();
}

bool Drawables::fit(const Timeline& timeline) {
    bool changed = false;
    for (std::size_t batch = 0; batch < materials().size(); ++batch) {
        const Material& material = materials()[batch];
        std::size_t count = 0;
        bool isKnown = true;
        osg::BoundingBoxd box;
        for (const Material::Member& member : material.members) {
            count += timeline.backend().countOf(member.index);
            if (material.look().isEverywhere) continue;
            const osg::BoundingBoxd& usual = _typical->bounds[member.index];
            const osg::BoundingBoxd& offset = timeline.reach(member.index).offset;
            const osg::BoundingBoxd steady(usual._min + offset._min, usual._max + offset._max);
            const osg::BoundingBoxd actual = timeline.bound(member.index);
            box.expandBy(actual);
            isKnown = isKnown && actual.valid();

            // Particles that the emitter has left far behind must not push the near plane out.
            if (timeline.settings().spawnsOnly && (actual.valid() || timeline.inputs().focus())) continue;
            if (!actual.valid() || actual.intersects(steady) || !member.emitter->world) box.expandBy(steady);
        }
        if (timeline.stepsTaken() == 0 && box.valid()) applyHomeRadius(*timeline.compiled()->effect, box);
        if (material.style.depth.clamps)
            DrawableSource::of(*_drawables[batch])
                ->isCullable.value.store(isKnown && !material.look().isEverywhere, std::memory_order_relaxed);
        changed = DrawableSource::fit(*_drawables[batch], box, count) || changed;
    }
    if (changed) findBound();
    return changed;
}

void Drawables::findBound() {
    osg::BoundingBox all;
    for (const osg::ref_ptr<ParticleDrawable>& drawable : _drawables)
        all.expandBy(osg::BoundingSphere(DrawableSource::boxOf(*drawable)));
    _bound = {all.center(), all.valid() ? 0.0F : -1.0F};
    for (const osg::ref_ptr<ParticleDrawable>& drawable : _drawables)
        if (const osg::BoundingBox& box = DrawableSource::boxOf(*drawable); box.valid())
            _bound.expandRadiusBy(osg::BoundingSphere(box));
}

void Drawables::listMemory(WorkingSet& memory) const {
    _frames->listMemory(memory);
    memory.add(_drawables);
    for (const osg::ref_ptr<ParticleDrawable>& drawable : _drawables) {
        // Of the drawable itself, an update uses only what is at its end.
        memory.addObject(DrawableSource::boxOf(*drawable));
        memory.addObject(*DrawableSource::of(*drawable));
    }
}

bool Drawables::areBounded() const {
    return std::all_of(materials().begin(), materials().end(),
                       [](const Material& material) { return !material.style.depth.clamps; });
}

osg::BoundingSphere Drawables::typicalBound() const {
    osg::BoundingBox box;
    for (const osg::BoundingBoxd& each : _typical->bounds) box.expandBy(osg::BoundingBox(each._min, each._max));
    return box;
}

} // namespace osgParticleLesson
