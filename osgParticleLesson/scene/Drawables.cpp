#include "scene/Drawables.h"

#include "host/HostState.h"
#include "render/DrawableSource.h"
#include "render/ViewList.h"

namespace osgParticleLesson {
namespace {

/// How far glare can reach beyond a sphere that holds its sources.
float glareMarginOf(const osgUtil::CullVisitor& visitor, const osg::BoundingSphere& sphere) {
    // For OSG's culling, a unit covers this many pixels across when the sum is 1.
    const osg::Vec4f& toPixel = visitor.getCurrentCullingSet().getPixelSizeVector();
    const float farthest = std::abs(sphere.center() * toPixel) +
                           sphere.radius() * osg::Vec3f(toPixel.x(), toPixel.y(), toPixel.z()).length();
    return Look::glarePixels * farthest;
}

} // namespace

bool Drawables::canShow(osgUtil::CullVisitor& visitor, const osg::BoundingSphere& sphere) const {
    if (!_materials->hasGlare) return !visitor.getCurrentCullingSet().isCulled(sphere);
    constexpr float leastPixels = 0.01F;
    return visitor.clampedPixelSize(sphere) > leastPixels &&
           visitor.getCurrentCullingSet().getFrustum().contains(
               osg::BoundingSphere(sphere.center(), sphere.radius() + glareMarginOf(visitor, sphere)));
}

void Drawables::rebuild(osg::Group& node, const std::shared_ptr<const CompiledEffect>& compiled,
                        const BackendChoice& choice) {
    for (const osg::ref_ptr<ParticleDrawable>& drawable : _drawables) node.removeChild(drawable);
    _drawables.clear();
    _materials = &Materials::of(*compiled, choice.source());
    for (const Material& material : _materials->batches)
        _drawables.push_back(DrawableSource::makeDrawable(compiled, &material));
    if (choice.needsContextDrawable()) _drawables.push_back(DrawableSource::makeDrawable(compiled, nullptr));
    for (unsigned int index = 0; index < _drawables.size(); ++index) node.insertChild(index, _drawables[index]);
    node.dirtyBound();
}

void Drawables::fit(const SiteTable& sites) {
    for (std::size_t batch = 0; batch < _materials->batches.size(); ++batch) {
        osg::BoundingBox box;
        for (const std::unique_ptr<Site>& site : sites.all()) box.expandBy(site->instance.bounds()[batch].box);
        DrawableSource::setBox(*_drawables[batch], box);
    }
}

void Drawables::count(const Instance& instance) const {
    for (std::size_t batch = 0; batch < _materials->batches.size(); ++batch)
        DrawableSource::setCount(*_drawables[batch], instance.bounds()[batch].count);
}

void Drawables::cull(osg::Group& node, osgUtil::CullVisitor& visitor, const Instance* instance) const {
    if (instance && instance->frame()->weather.extinction > 0.0F)
        ViewList::of(visitor).weather().add(visitor, *instance->frame());
    ViewList* list = nullptr;
    for (unsigned int child = 0; child < node.getNumChildren(); ++child) {
        osg::Node& each = *node.getChild(child);
        const auto own = child < _drawables.size() && _drawables[child] == &each
                             ? _drawables.begin() + child
                             : std::find(_drawables.begin(), _drawables.end(), &each);
        if (own == _drawables.end()) each.accept(visitor);
        if (own == _drawables.end() || !instance) continue;

        ViewItem item{instance->frame(), nullptr, &instance->world()->frames()->reports, 0, {}, false};
        if (const auto batch = static_cast<std::size_t>(own - _drawables.begin()); batch < _materials->batches.size()) {
            const Material& material = _materials->batches[batch];
            const InstanceBounds::OfBatch& bounds = instance->bounds()[batch];

            // Haze that moves nothing by a pixel is not worth a copy of the picture.
            if (material.isHaze && bounds.isKnown && bounds.box.valid() &&
                std::abs(material.distortion) * visitor.clampedPixelSize(bounds.box.center(), bounds.box.radius()) <
                    2.0F)
                continue;
            item.material = &material;
            item.count = bounds.count;
            item.crowd = instance->crowd();
            item.silhouettes = &_materials->silhouettes;
            const auto* const light = static_cast<const SceneLight*>(item.frame->light.get());
            item.isLightCurrent = light == instance->world()->light().current();
            item.box = bounds.box;
            item.isInBox = material.style.depth.clamps || material.has(SpriteStyle::Glare)
                               ? bounds.isKnown && !material.keepsPixels
                               : each.getCullingActive();
            if (material.has(SpriteStyle::Glare) && bounds.box.valid()) {
                const osg::Vec3f margin =
                    osg::Vec3f(1.0F, 1.0F, 1.0F) * glareMarginOf(visitor, {bounds.box.center(), bounds.box.radius()});
                item.box.set(bounds.box._min - margin, bounds.box._max + margin);
            }
        }
        if (!visitor.validNodeMask(each)) continue;
        if (!list) (list = &ViewList::of(visitor))->addWorld(visitor, instance->world()->frames());
        list->add(visitor, **own, std::move(item));
    }
}

} // namespace osgParticleLesson
