#include "render/order/BinSorter.h"

#include "base/FloatMode.h"
#include "host/PositionalState.h"
#include "render/ArrayDraw.h"
#include "render/DrawableSource.h"

#include <algorithm>
#include <cmath>

namespace osgParticleLesson {
namespace {

using Leaf = osgUtil::RenderLeaf;

/// Each cut of an array sends all its particles through the vertex shader once more.
constexpr std::size_t mostCutsOfArray = 7;

/// Stands for some items when OSG counts a bin's primitives.
struct CountedItems : osg::Drawable {
    void accept(osg::PrimitiveFunctor& functor) const override { vertices.report(functor); }
    using osg::Drawable::accept;

    VertexCounts vertices;
};

} // namespace

/// A leaf that draws one part of a pass, or one slice of an array, each call in the state of the item that it is for.
class BinSorter::StandInLeaf : public Leaf {
public:
    explicit StandInLeaf(BinSorter& sorter)
        : Leaf(new CountedItems, new osg::RefMatrix, new osg::RefMatrix), _sorter(sorter) {}

    VertexCounts& vertices() { return static_cast<CountedItems&>(*_drawable).vertices; }

    void reset(const ViewItem& example, float depth, bool isDynamic) {
        vertices() = {};
        firstSlice = nullptr;
        uploaded = {};
        _example = &example;
        standBelow(example.hostState);
        _depth = depth;
        _dynamic = isDynamic;
    }

    void render(osg::RenderInfo& renderInfo, Leaf* previous) override {
        osg::State& state = *renderInfo.getState();
        if (state.getAbortRendering()) return;
        const StandardFloatMode mode;
        const statistics::Sink statistics(renderInfo.getView(), state.getFrameStamp());
        const statistics::Timer timer(statistics);
        StateCursor cursor(state, previous ? previous->_parent->_parent : nullptr);
        if (!cursor.current()) cursor.moveTo(_example->hostState);
        if (const ViewFrames::Reader reader(_sorter._frames); reader) {
            const host::ScopedStage stage(renderInfo, _sorter._stage);
            if (firstSlice) {
                _example->enter(cursor, *_example->material->stateSet);
                drawArray(renderInfo, *_example, slice, firstSlice->uploaded);
            } else {
                _sorter._pass.draw(renderInfo, part, &cursor);
            }
        }
        standBelow(cursor.current());
        if (_dynamic) state.decrementDynamicObjectCount();
    }

    std::size_t part = 0;

    // These are for an array.
    Slice slice;
    StandInLeaf* firstSlice = nullptr;
    StreamBuffer::Range uploaded;

private:
    /// The next leaf works out its changes of state from this one's parent. A node of its own has it apply them all.
    void standBelow(osgUtil::StateGraph* graph) {
        _ownGraph->_parent = graph;
        _ownGraph->_depth = graph->_depth + 1;
        _parent = _ownGraph.get();
    }

    BinSorter& _sorter;
    const ViewItem* _example = nullptr;
    osg::ref_ptr<osgUtil::StateGraph> _ownGraph = new osgUtil::StateGraph(nullptr, new osg::StateSet);
};

BinSorter::BinSorter(ViewFrames& frames) : _frames(frames) {}

BinSorter::~BinSorter() = default;

void BinSorter::sortImplementation(osgUtil::RenderBin* bin) {
    bin->sortImplementation();
    const StandardFloatMode mode;
    const statistics::Timer timer(statistics);
    osgUtil::RenderBin::RenderLeafList& leaves = bin->getRenderLeafList();
    _stage = bin->getStage();
    _standInsUsed = 0;
    separate(leaves);
    sliceArrays();
    leaves.clear();
    cutPass(leaves);
}

BinSorter::StandInLeaf& BinSorter::makeStandIn(const ViewItem& example, float depth, bool isDynamic) {
    if (_standInsUsed == _standIns.size()) _standIns.emplace_back(new StandInLeaf(*this));
    StandInLeaf& leaf = *_standIns[_standInsUsed++];
    leaf.reset(example, depth, isDynamic);
    return leaf;
}

void BinSorter::separate(const osgUtil::RenderBin::RenderLeafList& leaves) {
    _inPass.clear();
    _arrays.clear();
    for (const ViewItem& item : items) {
        if (ParticlePass::takes(item)) _inPass.push_back(&item);
        else _arrays.push_back({&item, SeenBound(item)});
    }
    _pass.start(_inPass);
    _others.clear();
    _hostBounds.clear();
    for (Leaf* const leaf : leaves) {
        _others.push_back({leaf, SeenBound(*leaf), _others.size()});
        if (!dynamic_cast<const ParticleDrawable*>(leaf->getDrawable()) && _others.back().bound.radius > 0.0)
            _hostBounds.push_back(_others.back().bound);
    }
}

/// Leaves the depths at which the array is cut in `_cuts`, from far to near.
void BinSorter::findCuts(const Array& array) {
    const SeenBound& own = array.bound;
    _cuts.clear();
    auto host = std::partition_point(_hostBounds.begin(), _hostBounds.end(),
                                     [&](const SeenBound& each) { return each.depth > own.depth + own.radius; });
    for (; host != _hostBounds.end() && host->depth > own.depth - own.radius; ++host)
        if ((_cuts.empty() || host->depth < _cuts.back()) && own.cells.overlaps(host->cells))
            _cuts.push_back(host->depth);
    if (const std::size_t all = _cuts.size(); all > mostCutsOfArray) {
        for (std::size_t kept = 0; kept < mostCutsOfArray; ++kept)
            _cuts[kept] = _cuts[kept * (all - 1) / (mostCutsOfArray - 1)];
        _cuts.resize(mostCutsOfArray);
    }
    if (!array.item->material->isSortedOnGpu()) return;

    // The GPU's sorted particles are also cut at the unsorted arrays of their own instance, as a pass would be. Those
    // are next to it in the list.
    const Array* other = &array;
    while (other != _arrays.data() && other[-1].item->frame == array.item->frame) --other;
    for (; other != _arrays.data() + _arrays.size() && other->item->frame == array.item->frame; ++other)
        if (_cuts.size() < mostCutsOfArray && !other->item->material->isSortedOnGpu() &&
            !other->item->material->isFlatStrip() && own.cells.overlaps(other->bound.cells))
            _cuts.push_back(other->bound.depth);
    std::sort(_cuts.begin(), _cuts.end(), std::greater<>());
    _cuts.erase(std::unique(_cuts.begin(), _cuts.end()), _cuts.end());
}

void BinSorter::sliceArrays() {
    for (const Array& array : _arrays) {
        const ViewItem& item = *array.item;
        findCuts(array);
        const float whole =
            item.depth +
            (item.material->isFlatStrip() ? static_cast<float>(array.bound.radius) + Material::flatStripBias : 0.0F);
        StandInLeaf* first = nullptr;
        for (std::size_t part = 0; part <= _cuts.size(); ++part) {
            const Slice slice{part < _cuts.size() ? _cuts[part] : Slice().nearest,
                              part > 0 ? _cuts[part - 1] : Slice().farthest};
            const float lowest = std::nextafter(slice.nearest, slice.farthest);
            const float depth =
                std::clamp(whole, lowest, std::max(std::nextafter(slice.farthest, slice.nearest), lowest));
            StandInLeaf& leaf = makeStandIn(item, depth, item.hostState->_dynamic);
            if (!first) (first = &leaf)->vertices().add(item.material->look(), item.count);
            leaf.slice = slice;
            leaf.firstSlice = first;
            _others.push_back({&leaf, array.bound, _others.size()});
        }
    }
    if (!_arrays.empty())
        std::sort(_others.begin(), _others.end(), [](const Other& left, const Other& right) {
            return std::pair(right.leaf->_depth, left.order) < std::pair(left.leaf->_depth, right.order);
        });
}

/// Fills the bin again, with a part of the pass before each other leaf that its particles may overlap.
void BinSorter::cutPass(osgUtil::RenderBin::RenderLeafList& leaves) {
    Coverage covered;
    VertexCounts vertices;
    bool isDynamic = false;
    for (const ViewItem* item : _inPass) {
        if (!_others.empty()) covered.add(SeenBound(*item).cells);
        vertices.add(item->material->look(), item->count);
        isDynamic = isDynamic || item->hostState->_dynamic;
    }
    std::size_t parts = 0;
    const auto addPart = [&](float depth) {
        StandInLeaf& leaf = makeStandIn(*_inPass[0], depth, isDynamic);
        leaf.part = parts++;
        if (leaf.part == 0) leaf.vertices() = vertices;
        leaves.push_back(&leaf);
    };
    for (const Other& other : _others) {
        if (covered.overlaps(other.bound.cells)) {
            _pass.cutAt(other.leaf->_depth);
            addPart(other.leaf->_depth);
        }
        leaves.push_back(other.leaf);
    }
    if (!_inPass.empty()) addPart(Slice().nearest);
}

} // namespace osgParticleLesson
