#include "render/DrawableSource.h"

#include "render/ArrayDraw.h"
#include "render/ParticlePass.h"
#include "render/Statistics.h"

#include <osgUtil/Statistics>

#include <algorithm>
#include <limits>

namespace osgParticleLesson {
namespace {

struct DrawnItem : osg::Referenced {
    explicit DrawnItem(unsigned int /*contextID*/) {}

    const ViewItem* item = nullptr;
    ParticlePass pass; ///< For a sorted item.
};

struct SlabDrawable final : ParticleDrawable, slabs::Allocated {};

/// It does nothing, but osgUtil::Optimizer merges sibling drawables that have no callback.
osg::Callback* stockCallback() {
    static const osg::ref_ptr callback = new osg::DrawableCullCallback;
    return callback.get();
}

} // namespace

DrawableSource::ScopedItem::ScopedItem(osg::State& state, const ViewItem* item)
    : _current(state.get<DrawnItem>()->item), _outer(std::exchange(_current, item)) {}

osg::ref_ptr<ParticleDrawable> DrawableSource::makeDrawable(const std::shared_ptr<const CompiledEffect>& compiled,
                                                            const Material* material) {
    const auto source = std::make_shared<DrawableSource>();
    source->compiled = compiled;
    source->material = material;
    osg::ref_ptr drawable = new SlabDrawable;
    drawable->_source = source;

    // Draw reads only published frames, so the next update need not wait for it.
    drawable->setDataVariance(osg::Object::STATIC);
    drawable->setCullCallback(stockCallback());
    drawable->setCullingActive(material && !material->style.depth.clamps && !material->keepsPixels);
    if (!material) return drawable;
    drawable->setName(material->members[0].emitter->config->getName());
    drawable->setStateSet(material->stateSet);
    return drawable;
}

bool DrawableSource::isStock(const ParticleDrawable& drawable, const Material& material) {
    return drawable.getStateSet() == material.stateSet && drawable.getCullCallback() == stockCallback() &&
           !drawable.getDrawCallback() && drawable.getDataVariance() != osg::Object::DYNAMIC;
}

void DrawableSource::setBox(ParticleDrawable& drawable, const osg::BoundingBox& box) {
    drawable._box = box;
    drawable._boundingSphereComputed = false;
}

void DrawableSource::draw(osg::RenderInfo& renderInfo) {
    DrawnItem& drawn = *renderInfo.getState()->get<DrawnItem>();
    if (!drawn.item) return;
    const StandardFloatMode mode;
    const statistics::Sink statistics(renderInfo.getView(), renderInfo.getState()->getFrameStamp());
    const statistics::Timer timer(statistics);

    // A draw callback may have applied other matrices.
    ViewItem item = *drawn.item;
    const auto follow = [](osg::ref_ptr<osg::RefMatrix>& own, const osg::Matrix& applied) {
        if (own.get() != &applied) own = new osg::RefMatrix(applied);
    };
    follow(item.projection, renderInfo.getState()->getProjectionMatrix());
    follow(item.modelView, renderInfo.getState()->getModelViewMatrix());
    if (item.material && item.material->needsSort) {
        drawn.pass.start(1);
        drawn.pass.add(item, 0, DrawNeeds::of(*renderInfo.getState()));
        drawn.pass.draw(renderInfo, 0, nullptr);
    } else {
        StreamBuffer::Range uploaded;
        drawArray(renderInfo, item, {}, uploaded);
    }
}

void VertexCounts::add(const Look& look, std::size_t particles) {
    if (look.primitive == Look::Primitive::Point) ofPoints += particles;
    else if (look.primitive == Look::Primitive::Mesh) ofTriangles += 3 * look.mesh->triangles.size() * particles;
    else ofTriangles += particles * 6 * (look.primitive == Look::Primitive::Trail ? look.trailPoints : 1);
}

void VertexCounts::report(osg::PrimitiveFunctor& functor) const {
    auto* const statistics = dynamic_cast<osgUtil::Statistics*>(&functor);
    for (const auto& [mode, count] :
         {std::pair<GLenum, std::size_t>(GL_TRIANGLES, ofTriangles), {GL_POINTS, ofPoints}}) {
        if (!statistics || count == 0) continue;
        const auto vertices = static_cast<GLsizei>(std::min<std::size_t>(count, std::numeric_limits<GLsizei>::max()));
        statistics->setVertexArray(vertices, static_cast<const osg::Vec3*>(nullptr));
        statistics->drawArrays(mode, 0, vertices);
    }
}

} // namespace osgParticleLesson
