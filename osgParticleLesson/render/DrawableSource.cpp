#include "render/DrawableSource.h"

#include "host/HostState.h"
#include "render/ArrayDraw.h"
#include "render/ParticlePass.h"
#include "render/Statistics.h"

#include <osgUtil/Statistics>

#include <algorithm>
#include <limits>

namespace osgParticleLesson {
namespace {

struct DrawnItems : osg::Referenced {
    explicit DrawnItems(unsigned int /*contextID*/) {}

    Span<const ViewItem> items;
    std::vector<const ViewItem*> inPass;
    ParticlePass pass;
};

struct SlabDrawable final : ParticleDrawable, slabs::Allocated {};

/// It does nothing, but osgUtil::Optimizer merges sibling drawables that have no callback.
osg::Callback* stockCallback() {
    static const osg::ref_ptr callback = new osg::DrawableCullCallback;
    return callback.get();
}

} // namespace

DrawableSource::ScopedItems::ScopedItems(osg::State& state, Span<const ViewItem> items)
    : _current(state.get<DrawnItems>()->items), _outer(std::exchange(_current, items)) {}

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

    // OSG's small-feature culling would drop a far source with its glare.
    drawable->setCullingActive(material && !material->style.depth.clamps && !material->keepsPixels &&
                               !material->has(SpriteStyle::Glare));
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
    DrawnItems& drawn = *renderInfo.getState()->get<DrawnItems>();
    if (drawn.items.empty()) return;
    const StandardFloatMode mode;
    const statistics::Sink statistics(renderInfo.getView(), renderInfo.getState()->getFrameStamp());
    const statistics::Timer timer(statistics);

    // A draw callback may have applied other matrices.
    ViewItem item = drawn.items[0];
    const auto follow = [](osg::ref_ptr<osg::RefMatrix>& own, const osg::Matrix& applied) {
        if (own.get() != &applied) own = new osg::RefMatrix(applied);
    };
    follow(item.projection, renderInfo.getState()->getProjectionMatrix());
    follow(item.modelView, renderInfo.getState()->getModelViewMatrix());
    if (item.material && (item.material->isAlwaysInPass() || drawn.items.size() > 1)) {
        if (item.material->isHaze && !host::allowsHaze(renderInfo)) return;
        if (drawn.items.size() == 1) item.needs = DrawNeeds::of(*renderInfo.getState());
        drawn.inPass.assign(1, &item);
        for (const ViewItem& other : drawn.items.slice(1, drawn.items.size())) drawn.inPass.push_back(&other);
        drawn.pass.start(drawn.inPass);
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
