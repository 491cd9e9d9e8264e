#include "collision/Scenery.h"

#include "kernel/Transforms.h"

#include <osg/Camera>
#include <osg/LOD>

#include <limits>
#include <string_view>

namespace osgParticleLesson {

class Scenery::Gatherer : public osg::NodeVisitor {
public:
    Gatherer(Scenery& scenery, const osg::BoundingSphered& region, unsigned int frameNumber)
        : osg::NodeVisitor(TRAVERSE_ACTIVE_CHILDREN), _scenery(scenery), _region(region), _frameNumber(frameNumber) {
        setNodeMaskOverride(scenery._ignoresMasks ? ~0U : 0U);
    }

    void gather(osg::Node& root) {
        if (root.asTransform()) traverse(root);
        else root.accept(*this);
    }

    void apply(osg::Node& node) override {
        // Particle nodes are skipped, because asking for their bounds would make them take their steps.
        const bool isOurs = node.libraryName() == std::string_view("osgParticleLesson");
        if (!isOurs && (getNodePath().size() == 1 || isNear(node))) traverse(node);
    }

    void apply(osg::Camera& /*camera*/) override {}

    void apply(osg::Transform& transform) override {
        if (!isNear(transform)) return;
        const osg::Matrixd outer = _placement;
        transform.computeLocalToWorldMatrix(_placement, this);
        if (isUsablePlacement(_placement)) traverse(transform);
        _placement = outer;
    }

    /// Visits the finest children that are loaded. A paged LOD has ranges for children that are not loaded yet.
    void apply(osg::LOD& lod) override {
        if (!isNear(lod)) return;
        const unsigned int loaded = std::min(lod.getNumChildren(), lod.getNumRanges());
        const auto fineness = [&](unsigned int child) {
            return lod.getRangeMode() == osg::LOD::DISTANCE_FROM_EYE_POINT ? -lod.getMinRange(child)
                                                                           : lod.getMaxRange(child);
        };
        float finest = std::numeric_limits<float>::lowest();
        for (unsigned int child = 0; child < loaded; ++child) finest = std::max(finest, fineness(child));
        for (unsigned int child = 0; child < loaded; ++child)
            if (fineness(child) == finest) lod.getChild(child)->accept(*this);
    }

    void apply(osg::Drawable& drawable) override {
        if (isNear(drawable)) pieces.push_back({_scenery.treeOf(drawable, _frameNumber), _placement});
    }

    std::vector<TriangleTree::Piece> pieces;

private:
    bool isNear(const osg::Node& node) const {
        const osg::BoundingSphere& bound = node.getBound();
        const osg::Vec3d scale = _placement.getScale();
        const osg::Vec3d center = osg::Vec3d(bound.center()) * _placement;
        const double rounding = 2e-7 * bound.center().length();
        return bound.valid() &&
               (center - _region.center()).length() <=
                   _region.radius() + (bound.radius() + rounding) * std::max({scale.x(), scale.y(), scale.z()});
    }

    Scenery& _scenery;
    osg::BoundingSphered _region;
    unsigned int _frameNumber;
    osg::Matrixd _placement;
};

osg::ref_ptr<osg::Node> Scenery::node() const {
    osg::ref_ptr<osg::Node> node;
    _node.lock(node);
    return node;
}

const std::shared_ptr<const TriangleTree>& Scenery::treeOf(const osg::Drawable& drawable, unsigned int frameNumber) {
    const std::size_t version = TriangleTree::fingerprintOf(drawable);
    Known& known = _known[&drawable];
    if (!known.drawable.valid() || known.version != version) known = {&drawable, version, TriangleTree::of(drawable)};
    known.lastUse = frameNumber;
    return known.tree;
}

std::vector<TriangleTree::Piece> Scenery::findPieces(const osg::BoundingSphered& region, unsigned int frameNumber) {
    constexpr unsigned int framesKept = 600;
    const std::lock_guard lock(_mutex);
    if (frameNumber - _lastSweep > framesKept / 10) {
        _lastSweep = frameNumber;
        for (auto entry = _known.begin(); entry != _known.end();)
            entry = entry->second.drawable.valid() && frameNumber - entry->second.lastUse < framesKept
                        ? std::next(entry)
                        : _known.erase(entry);
    }
    Gatherer gatherer(*this, region, frameNumber);
    if (const osg::ref_ptr<osg::Node> root = node()) gatherer.gather(*root);
    return std::move(gatherer.pieces);
}

const std::shared_ptr<const TriangleTree>& SceneryPatch::update(Scenery& scenery, const osg::BoundingSphered& region,
                                                                unsigned int frameNumber) {
    // The region has slack, so that its pieces seldom change.
    const bool fits = _region.valid() &&
                      (region.center() - _region.center()).length() + region.radius() <= _region.radius() &&
                      _region.radius() < 4.0 * region.radius();
    if (!fits) _region.set(region.center(), 1.5 * region.radius());
    std::vector<TriangleTree::Piece> pieces = scenery.findPieces(_region, frameNumber);
    if (_tree && pieces == _pieces && (_tree->origin() - _region.center()).length() < std::max(_region.radius(), 1e3))
        return _tree;
    _pieces = std::move(pieces);
    return _tree = std::make_shared<const TriangleTree>(_pieces, _region.center());
}

} // namespace osgParticleLesson
