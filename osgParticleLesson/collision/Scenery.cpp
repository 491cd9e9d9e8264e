#include "collision/Scenery.h"

#include "base/Attachments.h"

namespace osgParticleLesson {
namespace {

/// An entry that no query has passed for this many frames is dropped.
constexpr std::uint64_t framesKept = 600;

template <bool ignoresMasks> struct SharedIndex { std::weak_ptr<Scenery> scenery; };

template <typename Shared> std::shared_ptr<Scenery> findOrMake(osg::Node& root, bool ignoresMasks) {
    const std::shared_ptr<Shared> known = Attachments<Shared>::all().find(root);
    std::shared_ptr<Scenery> scenery = known ? known->scenery.lock() : nullptr;
    if (scenery) return scenery;
    scenery = std::make_shared<Scenery>(root, ignoresMasks);
    Attachments<Shared>::all().set(root, std::make_shared<Shared>(Shared{scenery}));
    return scenery;
}

Probe inside(const SceneryNode::Placement& placement, const Probe& probe) {
    return {probe.from * placement.toInner, osg::Matrixd::transform3x3(probe.travel, placement.toInner),
            probe.margin * placement.marginScale};
}

} // namespace

/// The entries of the nodes that queries have reached. One that is current does not change until the next frame, so it
/// is used with no lock.
class Scenery::Entries final : public SceneryNode::Reader {
public:
    Entries(osg::Node& node, bool ignoresMasks) : _root(node, true), _ignoresMasks(ignoresMasks) {}

    SceneryNode& root() {
        if (isCurrent(&_root)) return _root;
        const std::lock_guard lock(_mutex);
        makeCurrent(_root);
        return _root;
    }

    /// Null if the child has gone.
    SceneryNode* childOf(SceneryNode& parent, std::uint32_t number) {
        if (SceneryNode* const child = parent.child(number); isCurrent(child)) return child;
        const std::lock_guard lock(_mutex);
        SceneryNode* const child = parent.link(number, *this);
        if (child) makeCurrent(*child);
        return child;
    }

    /// The entry's triangles, if it has any that the probe may touch.
    LazyMesh* meshOf(SceneryNode& entry, const Probe& probe, double share) {
        if (!probe.meets(entry.drawableBox()._min, entry.drawableBox()._max, share)) return nullptr;
        if (LazyMesh* const mesh = entry.mesh()) return mesh;
        const std::lock_guard lock(_mutex);
        return entry.readMesh();
    }

    void beginFrame() {
        if (++frame % (framesKept / 10) != 0) return;
        const std::size_t before = _byNode.size() + _replaced.size();
        _replaced.clear();
        for (auto each = _byNode.begin(); each != _byNode.end();)
            each = frame - each->second.lastUse() < framesKept && each->second.entry->node().valid()
                       ? std::next(each)
                       : _byNode.erase(each);
        if (_byNode.size() == before) return;
        _root.forgetLinks();
        for (auto& [node, known] : _byNode) known.entry->forgetLinks();
    }

    SceneryNode& entryFor(osg::Node& node) override {
        Known& known = _byNode[&node];
        if (known.entry && known.entry->standsFor(node)) return *known.entry;

        // A deleted node's address has been used again. Others may still link to its entry.
        if (known.entry) _replaced.push_back(std::move(known.entry));
        known = {std::make_unique<SceneryNode>(node, false), frame};
        return *known.entry;
    }

    void makeCurrent(SceneryNode& entry) override {
        if (isCurrent(&entry)) return;
        if (entry.read(*this) && entry.frame > 0) ++revision;
        entry.frame.store(frame, std::memory_order_release);
    }

    bool ignoresMasks() const override { return _ignoresMasks; }

    std::uint64_t frame = 1;
    std::atomic<std::uint64_t> revision{0};

private:
    struct Known {
        std::uint64_t lastUse() const { return std::max<std::uint64_t>(entry->frame, firstFrame); }

        std::unique_ptr<SceneryNode> entry;
        std::uint64_t firstFrame = 0;
    };

    bool isCurrent(const SceneryNode* entry) const {
        return entry && entry->frame.load(std::memory_order_acquire) == frame;
    }

    SceneryNode _root;
    bool _ignoresMasks;
    std::unordered_map<const osg::Node*, Known> _byNode;
    std::vector<std::unique_ptr<SceneryNode>> _replaced;
    std::mutex _mutex;
};

std::shared_ptr<Scenery> Scenery::of(osg::Node& root, bool ignoresMasks) {
    return ignoresMasks ? findOrMake<SharedIndex<true>>(root, true) : findOrMake<SharedIndex<false>>(root, false);
}

Scenery::Scenery(osg::Node& root, bool ignoresMasks)
    : _root(&root), _entries(std::make_unique<Entries>(root, ignoresMasks)) {}

Scenery::~Scenery() = default;

osg::ref_ptr<osg::Node> Scenery::node() const {
    osg::ref_ptr<osg::Node> node;
    _root.lock(node);
    return node;
}

std::uint64_t Scenery::revision() const { return _entries->revision; }

void Scenery::beginFrame(const osg::FrameStamp& stamp) {
    const std::tuple now(&stamp, stamp.getFrameNumber(), stamp.getSimulationTime());
    if (std::exchange(_stamp, now) == now) return;
    for (auto each = _patches.begin(); each != _patches.end();)
        each = each->second.frame == _entries->frame ? std::next(each) : _patches.erase(each);
    _entries->beginFrame();
}

/// The probe is in the coordinates of the entry's parent. No contact later than `share` is needed. If there is one, and
/// `upwards` is not null, that gets the nodes from its drawable up to the entry.
Collidable::Contact Scenery::sweepNode(SceneryNode& entry, const Probe& outer, double skin, double share,
                                       Path* upwards) const {
    const SceneryNode::Placement* const placement = entry.placement();
    const Probe probe = placement ? inside(*placement, outer) : outer;
    if (placement) skin *= placement->skinScale;
    Contact nearest;
    if (LazyMesh* const mesh = _entries->meshOf(entry, probe, share)) {
        const Probe own(probe.from - mesh->origin(), probe.travel, probe.margin);
        mesh->visit(own, nearest.share, [&](const std::shared_ptr<const TriangleTree>& tree) {
            if (const Contact contact = tree->sweep(own.from, own.travel, skin); contact.share < nearest.share)
                nearest = contact;
        });
    }

    // Of equal contacts the first child's wins, since the tree's shape depends on its past.
    std::uint32_t winner = 0;
    entry.children().visit(probe, share, [&](std::uint32_t number) {
        SceneryNode* const child = _entries->childOf(entry, number);
        Path below;
        const Contact contact = child ? sweepNode(*child, probe, skin, share, upwards ? &below : nullptr) : Contact();
        if (std::pair(contact.share, number) >= std::pair(nearest.share, winner)) return;
        nearest = contact;
        winner = number;
        if (upwards) upwards->swap(below);
        share = std::min(share, contact.share);
    });
    if (upwards && nearest.share <= 1.0) upwards->push_back(entry.node());
    if (!placement || nearest.share > 1.0) return nearest;
    nearest.normal = osg::Matrixd::transform3x3(placement->toInner, nearest.normal);
    nearest.normal.normalize();
    nearest.depth /= placement->skinScale;
    return nearest;
}

Collidable::Contact Scenery::sweep(const osg::Vec3d& from, const osg::Vec3d& travel, double skin) const {
    if (!(travel.length2() > 0.0)) return {};
    return sweepNode(_entries->root(), {from, travel, 2.0 * skin}, skin, 1.0, nullptr);
}

Scenery::Path Scenery::trace(const osg::Vec3d& from, const osg::Vec3d& travel) const {
    Path upwards;
    sweepNode(_entries->root(), {from, travel, 2.0 * skinAtOrigin}, skinAtOrigin, 1.0, &upwards);
    return {upwards.rbegin(), upwards.rend()};
}

void Scenery::findPiecesOf(SceneryNode& entry, const Probe& outer, const osg::Matrixd& outerToRoot,
                           std::vector<TriangleTree::Piece>& pieces) const {
    const SceneryNode::Placement* const placement = entry.placement();
    const Probe probe = placement ? inside(*placement, outer) : outer;
    const osg::Matrixd toRoot = placement ? placement->toOuter * outerToRoot : outerToRoot;
    if (LazyMesh* const mesh = _entries->meshOf(entry, probe, 1.0))
        mesh->visit({probe.from - mesh->origin(), probe.travel, probe.margin}, 1.0,
                    [&](const std::shared_ptr<const TriangleTree>& tree) {
                        pieces.push_back({tree, toRoot});
                    });
    entry.children().visit(probe, 1.0, [&](std::uint32_t number) {
        if (SceneryNode* const child = _entries->childOf(entry, number)) findPiecesOf(*child, probe, toRoot, pieces);
    });
}

void Scenery::findPieces(const Probe& probe, std::vector<TriangleTree::Piece>& pieces) const {
    findPiecesOf(_entries->root(), probe, {}, pieces);
}

std::shared_ptr<const TriangleTree> Scenery::patchAround(const osg::BoundingSphered& region) {
    if (!(region.radius() > 0.0 && region.radius() + region.center().length() < 1e18)) return patchAround({{}, 1.0});

    // The cube is centred on a point of a grid, and reaches half a cell beyond any sphere that is rounded to it.
    const double cell = std::exp2(std::ceil(std::log2(region.radius())));
    osg::Vec3d center;
    for (int axis = 0; axis < 3; ++axis) center[axis] = cell * std::round(region.center()[axis] / cell);
    Patch& patch = _patches[{center, cell}];
    if (std::exchange(patch.frame, _entries->frame) == _entries->frame) return patch.tree;
    std::vector<TriangleTree::Piece> pieces;
    findPieces({center, {}, 1.5 * cell}, pieces);
    if (patch.tree && pieces == patch.pieces) return patch.tree;
    patch.pieces = std::move(pieces);
    return patch.tree = std::make_shared<const TriangleTree>(patch.pieces, center);
}

} // namespace osgParticleLesson
