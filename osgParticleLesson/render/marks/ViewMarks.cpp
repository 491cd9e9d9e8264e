#include "render/marks/ViewMarks.h"

#include "base/Affine.h"
#include "host/DrawTarget.h"
#include "render/marks/MarkBins.h"
#include "settings/NodeKeys.h"
#include "settings/StateKeys.h"
#include "settings/UserObjects.h"

namespace osgParticleLesson {

void ViewMarks::clear() {
    for (; _leavesUsed > 0; --_leavesUsed) _leaves[_leavesUsed - 1]->clear();
}

/// Returns nothing if the view does not show the layer through that carrier.
std::optional<std::size_t> ViewMarks::findGroup(osgUtil::CullVisitor& visitor, const osg::Node& carrier,
                                                const MarkLayer& layer) {
    const auto route = std::find_if(layer.routes().begin(), layer.routes().end(),
                                    [&](const MarkLayer::Route& each) { return each.carrier.get() == &carrier; });
    if (route == layer.routes().end() || !layer.isReached(*route, visitor)) return std::nullopt;
    const osgUtil::RenderBin* const ofCarrier = visitor.getCurrentRenderBin();
    std::size_t pushed = 0;
    layer.forEachStateSet(*route, [&](const osg::StateSet& each) {
        visitor.pushStateSet(&each);
        ++pushed;
    });
    osgUtil::StateGraph* const hostState = visitor.getCurrentStateGraph();
    osgUtil::RenderBin* const bin = &MarkBins::findParent(*visitor.getCurrentRenderBin(), ofCarrier);
    for (; pushed > 0; --pushed) visitor.popStateSet();

    const std::uint64_t signature =
        _signatures.of(hostState, visitor.getProjectionMatrix(), visitor.getModelViewMatrix());
    const osg::Matrixd worldToView = layer.worldToCarrier(*route) * *visitor.getModelViewMatrix();
    for (std::size_t index = 0; index < _groups.size(); ++index)
        if (const Group& each = _groups[index];
            each.signature == signature && each.bin == bin && each.vantage.worldToView == worldToView)
            return index;
    const double detail =
        visitor.getLODScale() > 0.0F ? _signatures.needsOf(hostState).detail / visitor.getLODScale() : host::allDetail;
    _groups.push_back({signature,
                       bin,
                       hostState,
                       {worldToView, *visitor.getProjectionMatrix(), visitor.getViewport()->height(), detail,
                        (visitor.getCullingMode() & osg::CullSettings::VIEW_FRUSTUM_SIDES_CULLING) != 0}});
    return _groups.size() - 1;
}

ViewMarks::Batch& ViewMarks::batchFor(std::size_t group, const MarkList& list, bool isOnGlobe) {
    for (std::size_t index = _batchesUsed; index-- > 0;)
        if (Batch& each = _batches[index];
            &each.first->code() == &list.code() && each.group == group && each.isOnGlobe == isOnGlobe)
            return each;
    if (_batchesUsed == _batches.size()) _batches.emplace_back();
    Batch& batch = _batches[_batchesUsed++];
    batch.group = group;
    batch.first = &list;
    batch.isOnGlobe = isOnGlobe;
    batch.selection.keepFirst(0);
    return batch;
}

/// Returns how many marks it has added to the batches.
std::size_t ViewMarks::select(Span<const Found> sources, double hostTime, double coarseness) {
    std::size_t count = 0;
    for (const auto& [source, group] : sources) {
        MarkVantage& vantage = _groups[group].vantage;
        vantage.coarseness = coarseness;
        for (const MarkList& list : source->lists) {
            MarkSelection& selection = batchFor(group, list, source->isOnGlobe).selection;
            count -= selection.marks.size();
            selection.add(list, source->timeAt(hostTime), hostTime, vantage);
            count += selection.marks.size();
        }
    }
    return count;
}

/// The sources have one budget, of which marks may take a share. They are chosen as for ever larger pixels until they
/// fit.
void ViewMarks::selectUnderBudget(Span<const Found> sources, double hostTime) {
    constexpr double shareOfMarks = 0.25;
    constexpr double mostCoarseness = 1e7;
    static const std::string key = budgetKey;
    const osg::Node* const owner = sources[0].first->budgetOwner.get();
    osg::Vec2d limits;
    readNodeSetting(*owner, key, limits);
    _batchSizes.clear();
    for (std::size_t index = 0; index < _batchesUsed; ++index)
        _batchSizes.push_back(_batches[index].selection.marks.size());
    std::size_t count = select(sources, hostTime, 0.0);
    for (double coarseness = 2.0; limits.x() > 0.0 && static_cast<double>(count) > shareOfMarks * limits.x();
         coarseness *= 2.0) {
        for (std::size_t index = 0; index < _batchesUsed; ++index)
            _batches[index].selection.keepFirst(index < _batchSizes.size() ? _batchSizes[index] : 0);
        count = coarseness < mostCoarseness ? select(sources, hostTime, coarseness) : 0;
    }
    _detail.reserve(owner, count);
}

MarkLeaf& ViewMarks::startLeaf() {
    if (_leavesUsed == _leaves.size()) _leaves.emplace_back(new MarkLeaf)->clear();
    return *_leaves[_leavesUsed++];
}

void ViewMarks::addLeaves(osgUtil::CullVisitor& visitor, std::size_t group) {
    const auto& [signature, bin, hostState, vantage] = _groups[group];
    const std::size_t firstLeaf = _leavesUsed;
    MarkLeaf* leaf = nullptr;
    for (std::size_t index = 0; index < _batchesUsed; ++index) {
        const Batch& batch = _batches[index];
        if (batch.group != group || batch.selection.marks.empty()) continue;
        const std::map<std::size_t, MarkMaterial>& materials =
            batch.first->compiled()->derived<MarkMaterials>().byEmitter;
        const auto material = materials.find(batch.first->emitter());
        if (material == materials.end()) continue;
        if (!_inputs) _inputs.emplace(*batch.first->compiled());
        setMarkView(*_inputs, vantage.eye, vantage.worldToView);
        vantage.setPixelSize(*_inputs);
        if (!leaf || !leaf->admits(material->second)) leaf = &startLeaf();
        leaf->add(batch.first->code(), material->second,
                  (batch.isOnGlobe ? MarkMaterial::OnGlobe : 0U) |
                      (determinantOf(vantage.worldToView) < 0.0 ? MarkMaterial::Mirrored : 0U),
                  batch.selection, *_inputs);
    }
    if (!leaf) return;

    const MarkBins bins(*bin);
    _leaves[firstLeaf]->takesDepthAgain = group == 0;
    leaf->outdatesDepth = bins.sortReceivers();
    for (std::size_t index = firstLeaf; index < _leavesUsed; ++index) {
        MarkLeaf& each = *_leaves[index];
        each.finish();
        each.isDepthEmpty = bins.isDepthEmpty();
        each.stage = visitor.getCurrentRenderStage();
        each._projection = visitor.getProjectionMatrix();
        each._modelview = visitor.getModelViewMatrix();
        each._traversalOrderNumber = static_cast<unsigned int>(index);
        osgUtil::StateGraph& graph = *hostState->find_or_insert(&each.stateSet());
        if (graph.leaves_empty()) bins.ofMarks().addStateGraph(&graph);
        graph.addLeaf(&each);
    }
}

void ViewMarks::add(osgUtil::CullVisitor& visitor, const osg::Node& carrier,
                    const std::vector<std::shared_ptr<MarkSource>>& sources) {
    const osg::Camera* const camera = visitor.getCurrentCamera();
    if (!visitor.getViewport() || (camera && keepsOnlyDepth(*camera))) return;
    const double hostTime = visitor.getFrameStamp()->getSimulationTime();
    _groups.clear();
    _unlimited.clear();
    _budgeted.clear();
    _batchesUsed = 0;
    const MarkLayer* layer = nullptr;
    std::optional<std::size_t> group;
    for (const std::shared_ptr<MarkSource>& source : sources) {
        if (std::exchange(layer, source->layer.get()) != source->layer.get())
            group = findGroup(visitor, carrier, *layer);
        if (group) (source->budgetOwner.valid() ? _budgeted : _unlimited).emplace_back(source.get(), *group);
    }
    select(_unlimited, hostTime, 0.0);
    const auto isBefore = [](const Found& one, const Found& other) {
        return one.first->budgetOwner.get() < other.first->budgetOwner.get();
    };
    if (!std::is_sorted(_budgeted.begin(), _budgeted.end(), isBefore))
        std::stable_sort(_budgeted.begin(), _budgeted.end(), isBefore);
    for (auto first = _budgeted.begin(); first != _budgeted.end();) {
        const auto end = std::upper_bound(first, _budgeted.end(), *first, isBefore);
        selectUnderBudget({&*first, static_cast<std::size_t>(end - first)}, hostTime);
        first = end;
    }
    for (std::size_t index = 0; index < _groups.size(); ++index) addLeaves(visitor, index);
}

} // namespace osgParticleLesson
