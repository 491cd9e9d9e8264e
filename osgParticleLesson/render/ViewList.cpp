#include "render/ViewList.h"

#include "host/PositionalState.h"
#include "host/StateCursor.h"
#include "render/DrawableSource.h"
#include "settings/StateKeys.h"

#include <osg/GraphicsContext>

#include <typeinfo>

namespace osgParticleLesson {
namespace {

/// What CullVisitor keeps protected, and a subclass would use.
struct CullAccess : osgUtil::CullVisitor {
    static bool overridesBins(const osgUtil::CullVisitor& visitor) {
        return visitor.*(&CullAccess::_numberOfEncloseOverrideRenderBinDetails) > 0;
    }
    static unsigned int takeOrderNumber(osgUtil::CullVisitor& visitor) {
        return (visitor.*(&CullAccess::_traversalOrderNumber))++;
    }
};

/// The child of a node of the state graph that holds the keeper. It is never destroyed, since a viewer may outlive
/// static objects.
osgUtil::StateGraph& keeperGraphBelow(osgUtil::StateGraph& graph) {
    static const auto* const key = new osg::ref_ptr<const osg::StateSet>(new osg::StateSet);
    return *graph.find_or_insert(key->get());
}

/// Runs a drawable's cull callback, and returns whether it culls the drawable.
bool isCulledByCallback(osgUtil::CullVisitor& visitor, osg::Drawable& drawable) {
    osg::Callback* const callback = drawable.getCullCallback();
    if (!callback) return false;
    visitor.pushOntoNodePath(&drawable);
    const osg::DrawableCullCallback* const judge = callback->asDrawableCullCallback();
    const bool isCulled = judge && judge->cull(&visitor, &drawable, &visitor.getRenderInfo());
    if (!judge) callback->run(&drawable, &visitor);
    visitor.popFromNodePath();
    return isCulled;
}

} // namespace

/// An ordinary leaf of a particle drawable, which also tells the drawable which instances to draw.
class ViewList::ItemLeaf : public osgUtil::RenderLeaf {
public:
    ItemLeaf(ViewFrames& frames, osg::Drawable& drawable)
        : osgUtil::RenderLeaf(&drawable, nullptr, nullptr), _frames(frames) {}

    void render(osg::RenderInfo& renderInfo, osgUtil::RenderLeaf* previous) override {
        const ViewFrames::Reader reader(_frames);
        const host::ScopedStage scopedStage(renderInfo, stage);
        const DrawableSource::ScopedItems scopedItems(*renderInfo.getState(),
                                                      reader ? Span<const ViewItem>(items) : Span<const ViewItem>());
        osg::State& state = *renderInfo.getState();
        if (_drawable->getDrawCallback() || !_parent->getStateSet() || state.getAbortRendering())
            return osgUtil::RenderLeaf::render(renderInfo, previous);

        // Drawable::draw() may bind a vertex array object by context id, which is an error in a context that shares the
        // id.
        StateCursor(state, previous ? previous->_parent->_parent : nullptr)
            .enter(_parent->_parent, _projection, _modelview, *_parent->getStateSet());
        _drawable->drawImplementation(renderInfo);
        if (_dynamic) state.decrementDynamicObjectCount();
    }

    std::vector<ViewItem> items;
    std::size_t count = 0; ///< Their particles.
    osgUtil::RenderStage* stage = nullptr;
    const osgUtil::RenderBin* bin = nullptr; ///< The bin in which it was culled, if more items may join it.

private:
    ViewFrames& _frames;
};

ViewList::ViewList() : _keeper(new osgUtil::RenderLeaf(new osg::Drawable, nullptr, nullptr)) {}

ViewList::~ViewList() = default;

ViewList& ViewList::of(osgUtil::CullVisitor& visitor) {
    osgUtil::StateGraph& graph = keeperGraphBelow(*visitor.getRootStateGraph());
    if (!graph._userData) graph._userData = new ViewList;
    auto& list = static_cast<ViewList&>(*graph._userData);

    // OSG removes all leaves before each cull.
    if (graph.leaves_empty()) {
        list.clear();
        graph.addLeaf(list._keeper);
    }
    return list;
}

void ViewList::clear() {
    _frames.clear();
    _detail.clear();
    _shadows.clear();
    _gpuWork.clear();
    _signatures.clear();
    _marks.clear();
    _weather.clear();
    for (; _sortersUsed > 0; --_sortersUsed) _sorters[_sortersUsed - 1]->clear();
    for (; _leavesUsed > 0; --_leavesUsed) {
        _leaves[_leavesUsed - 1]->reset();
        _leaves[_leavesUsed - 1]->items.clear();
    }
    _lastKept = nullptr;
}

void ViewList::addWorld(osgUtil::CullVisitor& visitor, const std::shared_ptr<FrameStore>& store) {
    const osg::GraphicsContext* const context = visitor.getState() ? visitor.getState()->getGraphicsContext() : nullptr;
    _frames.add(store, context && context->getGraphicsThread());
}

/// The sorter of the bin that the state set leads to. It is null if that bin has the host's sort callback, or is not
/// sorted from back to front.
BinSorter* ViewList::findSorter(osgUtil::CullVisitor& visitor, const osg::StateSet& stateSet) {
    osgUtil::RenderBin* bin = visitor.getCurrentRenderBin();
    if (stateSet.useRenderBinDetails() && !CullAccess::overridesBins(visitor))
        bin = (stateSet.getNestRenderBins() ? bin : bin->getStage())
                  ->find_or_insert(stateSet.getBinNumber(), stateSet.getBinName());
    if (!bin) return nullptr;
    if (osgUtil::RenderBin::SortCallback* const callback = bin->getSortCallback())
        return typeid(*callback) == typeid(BinSorter) ? static_cast<BinSorter*>(callback) : nullptr;
    if (bin->getSortMode() != osgUtil::RenderBin::SORT_BACK_TO_FRONT) return nullptr;
    if (_sortersUsed == _sorters.size()) _sorters.emplace_back(new BinSorter(_frames));
    BinSorter* const sorter = _sorters[_sortersUsed++];
    sorter->statistics = statistics::Sink(visitor.getRenderInfo().getView(), visitor.getFrameStamp());
    bin->setSortCallback(sorter);
    return sorter;
}

void ViewList::add(osgUtil::CullVisitor& visitor, ParticleDrawable& drawable, ViewItem item) {
    const Material* const material = item.material;
    const bool isStock = material && DrawableSource::isStock(drawable, *material);
    if (!isStock && isCulledByCallback(visitor, drawable)) return;
    if (item.isInBox && visitor.isCulled(item.box)) return;
    const osg::RefMatrix& modelView = *visitor.getModelViewMatrix();
    if (item.box.valid()) {
        if (visitor.getComputeNearFarMode() != osg::CullSettings::DO_NOT_COMPUTE_NEAR_FAR &&
            !visitor.updateCalculatedNearFar(modelView, item.box))
            return;
        const osg::Vec3d center = item.box.center();
        item.depth = static_cast<float>(-(center.x() * modelView(0, 2) + center.y() * modelView(1, 2) +
                                          center.z() * modelView(2, 2) + modelView(3, 2)));
        if (std::isnan(item.depth)) return;
    }
    item.hostState = visitor.getCurrentStateGraph();
    item.projection = visitor.getProjectionMatrix();
    item.modelView = visitor.getModelViewMatrix();
    if (material) requestDetail(visitor, isStock, item);

    // A draw callback may apply other matrices, so its item is sorted when it is drawn.
    if (item.frame->onGpu)
        (item.gpuWork = &_gpuWork)
            ->add(*item.frame, drawable.getDrawCallback() ? nullptr : material, item.modelView, item.projection,
                  visitor.getViewport() ? visitor.getViewport()->height() : 1.0);

    // The host's own cull callback may hide it, and otherwise changes nothing.
    const bool canJoin = material && !material->isOpaque && !material->isHaze &&
                         (isStock || (drawable.getStateSet() == material->stateSet && !drawable.getDrawCallback() &&
                                      drawable.getDataVariance() != osg::Object::DYNAMIC));
    BinSorter* const sorter = canJoin ? findSorter(visitor, *material->stateSet) : nullptr;
    if (!sorter) {
        const bool mayShare = isStock && (material->isOpaque || material->isHaze) && ParticlePass::takes(item);
        return addLeaf(visitor, drawable, std::move(item), mayShare);
    }
    if (std::exchange(_lastKept, item.hostState) != item.hostState)
        if (osgUtil::StateGraph& graph = keeperGraphBelow(*item.hostState); graph.leaves_empty())
            graph.addLeaf(_keeper);
    sorter->items.push_back(std::move(item));
}

void ViewList::requestDetail(osgUtil::CullVisitor& visitor, bool isStock, ViewItem& item) {
    item.signature = _signatures.of(item.hostState, item.projection, item.modelView);
    item.needs = _signatures.needsOf(item.hostState);
    item.cullsPieces = isStock && (visitor.getCullingMode() & osg::CullSettings::VIEW_FRUSTUM_SIDES_CULLING) != 0;
    item.detail = &_detail;
    item.shadows = &_shadows;
    const osg::Viewport* const viewport = visitor.getViewport();
    const bool drawsAll = !viewport || item.needs.detail >= host::allDetail || !(visitor.getLODScale() > 0.0F);
    item.request = _detail.add({item.frame, item.material, item.reports, item.modelView, item.projection,
                                viewport ? osg::Vec2d(viewport->width(), viewport->height()) : osg::Vec2d(1.0, 1.0),
                                drawsAll ? host::allDetail : item.needs.detail / visitor.getLODScale(), item.crowd,
                                item.cullsPieces && item.isInBox});
}

/// With `mayShare`, the item joins a recent leaf of its material, if the host's state is the same for both.
void ViewList::addLeaf(osgUtil::CullVisitor& visitor, ParticleDrawable& drawable, ViewItem item, bool mayShare) {
    constexpr std::size_t mostSearched = 64;
    for (std::size_t back = 1; mayShare && back <= std::min(_leavesUsed, mostSearched); ++back) {
        ItemLeaf& leaf = *_leaves[_leavesUsed - back];
        if (leaf.bin != visitor.getCurrentRenderBin() || leaf.items[0].material != item.material ||
            leaf.items[0].signature != item.signature)
            continue;
        DrawableSource::setCount(static_cast<const ParticleDrawable&>(*leaf.getDrawable()), leaf.count += item.count);
        return leaf.items.push_back(std::move(item));
    }
    if (_leavesUsed == _leaves.size()) _leaves.emplace_back(new ItemLeaf(_frames, drawable));
    ItemLeaf& leaf = *_leaves[_leavesUsed++];
    leaf.set(&drawable, item.projection, item.modelView, item.depth, CullAccess::takeOrderNumber(visitor));
    leaf.stage = visitor.getCurrentRenderStage();
    leaf.bin = mayShare ? visitor.getCurrentRenderBin() : nullptr;
    DrawableSource::setCount(drawable, leaf.count = item.count);
    leaf.items.push_back(std::move(item));

    const osg::StateSet* const stateSet = drawable.getStateSet();
    if (stateSet) visitor.pushStateSet(stateSet);
    osgUtil::StateGraph& graph = *visitor.getCurrentStateGraph();
    if (graph.leaves_empty()) visitor.getCurrentRenderBin()->addStateGraph(&graph);
    graph.addLeaf(&leaf);
    if (stateSet) visitor.popStateSet();
}

} // namespace osgParticleLesson
