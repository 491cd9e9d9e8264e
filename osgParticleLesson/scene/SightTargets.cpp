#include "scene/SightTargets.h"

#include "base/Affine.h"

#include <osg/LOD>

namespace osgParticleLesson {
namespace {

class SightTargetFinder : public osg::NodeVisitor {
public:
    explicit SightTargetFinder(Span<const LineOfSight> only)
        : osg::NodeVisitor(TRAVERSE_ACTIVE_CHILDREN), _only(only) {}

    void apply(osg::Geode& /*geode*/) override {}
    void apply(osg::Drawable& /*drawable*/) override {}

    void apply(osg::Group& group) override {
        if (!mayCross(group)) return;
        if (auto* const node = dynamic_cast<ParticleNode*>(&group)) {
            NodeHandle& handle = NodeHandle::of(*node);
            targets.push_back({&handle, &handle.sites().findNearest(*this), _toRoot, _ranges});
        }
        traverse(group);
    }

    /// Each line takes the level that a camera at its start would. Where pixels decide, that is the finest.
    void apply(osg::LOD& lod) override {
        if (!mayCross(lod)) return;
        const osg::LOD::RangeList& ranges = lod.getRangeList();
        const bool isByDistance = lod.getRangeMode() == osg::LOD::DISTANCE_FROM_EYE_POINT;
        const std::size_t count = std::min<std::size_t>(lod.getNumChildren(), ranges.size());
        float finest = 0.0F;
        for (std::size_t index = 0; index < count; ++index) finest = std::max(finest, ranges[index].first);
        const double scale = _toRoot.getScale().x();
        for (unsigned int index = 0; index < count; ++index) {
            const auto [nearest, farthest] = ranges[index];
            if (isByDistance)
                _ranges.push_back({osg::Vec3d(lod.getCenter()) * _toRoot, nearest * scale, farthest * scale});
            if (isByDistance || (nearest <= finest && finest < farthest)) lod.getChild(index)->accept(*this);
            if (isByDistance) _ranges.pop_back();
        }
    }

    void apply(osg::Camera& camera) override {
        if (getNodePath().size() == 1) traverse(camera);
    }

    void apply(osg::Transform& transform) override {
        if (!mayCross(transform)) return;
        const osg::Matrixd outer = _toRoot;
        transform.computeLocalToWorldMatrix(_toRoot, this);
        traverse(transform);
        _toRoot = outer;
    }

    std::vector<SightTarget> targets;

private:
    bool mayCross(const osg::Node& node) const {
        const osg::BoundingSphere& bound = node.getBound();
        if (_only.empty() || !node.isCullingActive()) return true;
        const osg::Vec3d center = osg::Vec3d(bound.center()) * _toRoot;
        const double radius = (bound.radius() + 2e-7 * bound.center().length()) * largestScaleOf(_toRoot);
        return std::any_of(_only.begin(), _only.end(), [&](const LineOfSight& line) {
            const osg::Vec3d along = line.to - line.from;
            const double share = std::clamp((center - line.from) * along / std::max(along.length2(), 1e-300), 0.0, 1.0);
            return (center - line.from - along * share).length() <= radius;
        });
    }

    Span<const LineOfSight> _only;
    osg::Matrixd _toRoot;
    std::vector<SightTarget::DetailRange> _ranges;
};

} // namespace

std::vector<SightTarget> findSightTargets(osg::Node& root, Span<const LineOfSight> only) {
    SightTargetFinder finder(only);
    root.accept(finder);
    return std::move(finder.targets);
}

} // namespace osgParticleLesson
