#include <osgParticleLesson/Scene.h>

#include "scene/NodeHandle.h"

namespace osgParticleLesson {
namespace {

class LineOfSight : public osg::NodeVisitor {
public:
    LineOfSight(const osg::Vec3d& from, const osg::Vec3d& to)
        : osg::NodeVisitor(TRAVERSE_ACTIVE_CHILDREN), _from(from), _to(to) {}

    /// A level of detail is chosen as for a camera at the line's start.
    float getDistanceToViewPoint(const osg::Vec3& place, bool /*withScale*/) const override {
        return static_cast<float>((osg::Vec3d(place) - _from).length());
    }

    void apply(osg::Geode& /*geode*/) override {}
    void apply(osg::Drawable& /*drawable*/) override {}

    void apply(osg::Group& group) override {
        if (!mayCross(group)) return;
        if (auto* const node = dynamic_cast<ParticleNode*>(&group))
            transmittance *= NodeHandle::of(*node).findTransmittance(*this, _from, _to);
        traverse(group);
    }

    void apply(osg::Camera& camera) override {
        if (getNodePath().size() == 1) traverse(camera);
    }

    void apply(osg::Transform& transform) override {
        if (!mayCross(transform)) return;
        osg::Matrixd toLocal;
        transform.computeWorldToLocalMatrix(toLocal, this);
        const osg::Vec3d outerFrom = std::exchange(_from, _from * toLocal);
        const osg::Vec3d outerTo = std::exchange(_to, _to * toLocal);
        traverse(transform);
        _from = outerFrom;
        _to = outerTo;
    }

    double transmittance = 1.0;

private:
    bool mayCross(const osg::Node& node) const {
        const osg::BoundingSphere& bound = node.getBound();
        if (transmittance == 0.0 || !node.isCullingActive()) return transmittance > 0.0;
        const osg::Vec3d along = _to - _from;
        const osg::Vec3d center = osg::Vec3d(bound.center()) - _from;
        const double share = std::clamp(center * along / std::max(along.length2(), 1e-300), 0.0, 1.0);
        return (center - along * share).length() <= bound.radius() + 2e-7 * bound.center().length();
    }

    osg::Vec3d _from;
    osg::Vec3d _to;
};

} // namespace

double findTransmittance(osg::Node& root, const osg::Vec3d& from, const osg::Vec3d& to) {
    if (!((to - from).length2() > 0.0 && (to - from).length2() < 1e60)) return 1.0;
    LineOfSight line(from, to);
    root.accept(line);
    return line.transmittance;
}

} // namespace osgParticleLesson
