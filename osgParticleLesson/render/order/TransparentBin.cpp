#include "render/order/TransparentBin.h"

#include "base/FloatMode.h"
#include "host/HostSignature.h"
#include "render/ParticlePass.h"
#include "render/Statistics.h"
#include "render/order/SeenBound.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <typeinfo>

namespace osgParticleLesson {
namespace {

using Leaf = osgUtil::RenderLeaf;

/// Each cut of an array sends all its particles through the vertex shader once more.
constexpr std::size_t mostCutsOfArray = 7;

/// Returns the leaf's source if it is a translucent particle drawable with its own state set and no draw callback.
/// Otherwise it returns null.
const DrawableSource* particlesOf(const Leaf& leaf) {
    const osg::Drawable& drawable = *leaf.getDrawable();
    if (typeid(drawable) != typeid(ParticleDrawable) || drawable.getDrawCallback()) return nullptr;
    const DrawableSource* const source = DrawableSource::of(static_cast<const ParticleDrawable&>(drawable));
    const bool isOurs = source && source->material && leaf._parent->getStateSet() == source->material->stateSet;
    return isOurs && !source->material->isOpaque && leaf._modelview && leaf._projection ? source : nullptr;
}

/// Prefetches what particlesOf() will read of the next few leaves. Each pointer that it follows was prefetched by an
/// earlier call.
void prefetchAfter(const osgUtil::RenderBin::RenderLeafList& leaves, std::size_t index) {
    if (index + 8 >= leaves.size()) return;
    const auto* const later = reinterpret_cast<const char*>(leaves[index + 8]->getDrawable());
    prefetchLines(later);
    prefetch(later + sizeof(osg::Drawable) - 2 * cacheLine, 2 * cacheLine);
    prefetchLines(later + sizeof(osg::Geometry));
    if (const osg::Drawable& next = *leaves[index + 4]->getDrawable(); typeid(next) == typeid(ParticleDrawable))
        prefetch(DrawableSource::of(static_cast<const ParticleDrawable&>(next)), sizeof(DrawableSource));
}

/// Stands for the leaves that have been taken out of a bin, when OSG counts its primitives.
struct TakenLeaves : osg::Drawable {
    void accept(osg::PrimitiveFunctor& functor) const override {
        for (const Leaf* leaf : leaves) leaf->getDrawable()->accept(functor);
    }
    using osg::Drawable::accept;

    std::vector<const Leaf*> leaves;
};

/// A leaf that draws one part of a pass, or one slice of an array, each call in the state of the leaf that it stands
/// for.
class StandInLeaf : public Leaf {
public:
    StandInLeaf() : Leaf(new TakenLeaves, new osg::RefMatrix, new osg::RefMatrix) {}

    std::vector<const Leaf*>& taken() { return static_cast<TakenLeaves&>(*_drawable).leaves; }

    void reset(const Leaf& example, float depth, bool isDynamic) {
        taken().clear();
        pass = nullptr;
        _example = &example;
        _parent = example._parent;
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
        if (!cursor.current()) cursor.moveTo(_example->_parent->_parent);
        if (pass) {
            pass->draw(renderInfo, part, &cursor);
        } else {
            const DrawableSource& source =
                *DrawableSource::of(static_cast<const ParticleDrawable&>(*_example->getDrawable()));
            cursor.enter(*_example, *source.material->stateSet);
            source.drawArray(renderInfo, slice, firstSlice->uploaded);
        }

        // The next leaf works out its changes of state from this one's parent. A node of its own has it apply them all.
        _graphAfterDraw->_parent = cursor.current();
        _graphAfterDraw->_depth = cursor.current()->_depth + 1;
        _parent = _graphAfterDraw.get();
        if (_dynamic) state.decrementDynamicObjectCount();
    }

    ParticlePass* pass = nullptr;
    std::size_t part = 0;

    // These are for an array.
    Slice slice;
    StandInLeaf* firstSlice = nullptr;
    StreamBuffer::Range uploaded;

private:
    const Leaf* _example = nullptr;
    osg::ref_ptr<osgUtil::StateGraph> _graphAfterDraw = new osgUtil::StateGraph(nullptr, new osg::StateSet);
};

/// Replaces a bin's particle leaves with the parts of one pass. The bin holds it until the next cull, so it lasts
/// through the draw, as do the leaves that it points to.
class BinSorter : public osgUtil::RenderBin::SortCallback {
public:
    void sortImplementation(osgUtil::RenderBin* bin) override {
        bin->sortImplementation();
        if (bin->getSortMode() != osgUtil::RenderBin::SORT_BACK_TO_FRONT) return;
        const StandardFloatMode mode;
        const statistics::Timer timer(statistics);
        osgUtil::RenderBin::RenderLeafList& leaves = bin->getRenderLeafList();
        _standInsUsed = 0;
        separate(leaves);
        sliceArrays();
        leaves.clear();
        cutPass(leaves);
    }

    statistics::Sink statistics;

private:
    /// A leaf that is not in the pass. `drawn` is the leaf itself, or one slice of it.
    struct Other {
        Leaf* drawn;
        const Leaf* original;
        SeenBound bound;
    };

    StandInLeaf& makeStandIn(const Leaf& example, float depth, bool isDynamic) {
        if (_standInsUsed == _standIns.size()) _standIns.emplace_back(new StandInLeaf);
        StandInLeaf& leaf = *_standIns[_standInsUsed++];
        leaf.reset(example, depth, isDynamic);
        return leaf;
    }

    void separate(const osgUtil::RenderBin::RenderLeafList& leaves) {
        _pass.start(leaves.size());
        _signatures.clear();
        _inPass.clear();
        _others.clear();
        _hostBounds.clear();
        for (std::size_t index = 0; index < leaves.size(); ++index) {
            prefetchAfter(leaves, index);
            Leaf* const leaf = leaves[index];
            const DrawableSource* const source = particlesOf(*leaf);
            if (source && ParticlePass::takes(*source)) {
                _pass.add(*source, leaf, _signatures.of(*leaf), _signatures.needsOf(*leaf));
                _inPass.push_back(leaf);
                continue;
            }
            _others.push_back({leaf, leaf, SeenBound(*leaf)});
            if (!dynamic_cast<const ParticleDrawable*>(leaf->getDrawable()) && _others.back().bound.radius > 0.0)
                _hostBounds.push_back(_others.back().bound);
        }
    }

    /// Leaves the depths of the host's objects within the bound in `_cuts`, from far to near.
    void findCuts(const SeenBound& own) {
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
    }

    /// The GPU's sorted particles are also cut at the unsorted arrays of their own node, as a pass would be.
    void addOwnCuts(const DrawableSource& source, const SeenBound& own, std::size_t count) {
        if (!source.material->isSortedOnGpu()) return;
        for (std::size_t index = 0; index < count && _cuts.size() < mostCutsOfArray; ++index) {
            const DrawableSource* const other = particlesOf(*_others[index].original);
            const SeenBound& bound = _others[index].bound;
            if (other && other->frames == source.frames && !other->material->isSortedOnGpu() &&
                own.cells.overlaps(bound.cells))
                _cuts.push_back(bound.depth);
        }
        std::sort(_cuts.begin(), _cuts.end(), std::greater<>());
        _cuts.erase(std::unique(_cuts.begin(), _cuts.end()), _cuts.end());
    }

    void sliceArrays() {
        const std::size_t count = _others.size();
        for (std::size_t index = 0; index < count; ++index) {
            const Other whole = _others[index];
            if (!particlesOf(*whole.original)) continue;
            findCuts(whole.bound);
            addOwnCuts(*particlesOf(*whole.original), whole.bound, count);
            StandInLeaf* first = nullptr;
            for (std::size_t part = 0; part <= _cuts.size() && !_cuts.empty(); ++part) {
                const Slice slice{part < _cuts.size() ? _cuts[part] : Slice().nearest,
                                  part > 0 ? _cuts[part - 1] : Slice().farthest};
                const float lowest = std::nextafter(slice.nearest, slice.farthest);
                const float depth = std::clamp(whole.bound.depth, lowest,
                                               std::max(std::nextafter(slice.farthest, slice.nearest), lowest));
                StandInLeaf& leaf = makeStandIn(*whole.original, depth, whole.original->_dynamic);
                if (!first) (first = &leaf)->taken().push_back(whole.original);
                leaf.slice = slice;
                leaf.firstSlice = first;
                leaf.uploaded = {};
                (part == 0 ? _others[index] : _others.emplace_back(whole)).drawn = &leaf;
            }
        }
        if (_others.size() > count)
            std::sort(_others.begin(), _others.end(), [](const Other& left, const Other& right) {
                return std::pair(right.drawn->_depth, left.original->_traversalOrderNumber) <
                       std::pair(left.drawn->_depth, right.original->_traversalOrderNumber);
            });
    }

    /// Fills the bin again, with a part of the pass before each other leaf that its particles may overlap.
    void cutPass(osgUtil::RenderBin::RenderLeafList& leaves) {
        Coverage covered;
        for (std::size_t index = 0; index < _inPass.size() && !_others.empty(); ++index)
            covered.add(SeenBound(*_inPass[index]).cells);
        const bool isDynamic =
            std::any_of(_inPass.begin(), _inPass.end(), [](const Leaf* leaf) { return leaf->_dynamic; });
        std::size_t parts = 0;
        const auto addPart = [&](float depth) {
            StandInLeaf& leaf = makeStandIn(*_inPass[0], depth, isDynamic);
            leaf.pass = &_pass;
            leaf.part = parts++;
            if (leaf.part == 0) leaf.taken() = _inPass;
            leaves.push_back(&leaf);
        };
        for (const Other& other : _others) {
            if (covered.overlaps(other.bound.cells)) {
                _pass.cutAt(other.drawn->_depth);
                addPart(other.drawn->_depth);
            }
            leaves.push_back(other.drawn);
        }
        if (!_inPass.empty()) addPart(Slice().nearest);
    }

    ParticlePass _pass;
    HostSignatures _signatures;
    std::vector<const Leaf*> _inPass;
    std::vector<Other> _others;         ///< From far to near.
    std::vector<SeenBound> _hostBounds; ///< The bounds of the other leaves that are not particles.
    std::vector<float> _cuts;
    std::vector<osg::ref_ptr<StandInLeaf>> _standIns;
    std::size_t _standInsUsed = 0;
};

/// Returns a sorter that no bin holds. Sorters are reused, so that a steady frame allocates nothing.
osg::ref_ptr<BinSorter> spareSorter() {
    static std::mutex mutex;
    static auto* const sorters = new std::vector<osg::ref_ptr<BinSorter>>;
    const std::lock_guard lock(mutex);
    for (const osg::ref_ptr<BinSorter>& sorter : *sorters)
        if (sorter->referenceCount() == 1) return sorter;
    return sorters->emplace_back(new BinSorter);
}

} // namespace

void takeOverTransparentBin(osgUtil::CullVisitor& visitor, const osg::StateSet& stateSet) {
    // Only the visitor knows whether a state set above overrides the bin.
    visitor.pushStateSet(&stateSet);
    osgUtil::RenderBin* const bin = visitor.getCurrentRenderBin();
    visitor.popStateSet();
    if (!bin || bin->getSortCallback() || bin->getSortMode() != osgUtil::RenderBin::SORT_BACK_TO_FRONT) return;
    const osg::ref_ptr<BinSorter> sorter = spareSorter();
    sorter->statistics = statistics::Sink(visitor.getRenderInfo().getView(), visitor.getFrameStamp());
    bin->setSortCallback(sorter);
}

} // namespace osgParticleLesson
