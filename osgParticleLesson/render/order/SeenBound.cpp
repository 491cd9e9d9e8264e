#include "render/order/SeenBound.h"

#include <algorithm>
#include <cmath>

namespace osgParticleLesson {

SeenBound::SeenBound(const osgUtil::RenderLeaf& leaf) : depth(leaf._depth) {
    const osg::Drawable& drawable = *leaf.getDrawable();
    if (leaf._modelview && leaf._projection)
        measure(drawable.getBoundingBox(), drawable.getCullingActive(), *leaf._modelview, *leaf._projection);
}

SeenBound::SeenBound(const ViewItem& item) : depth(item.depth) {
    measure(item.box, item.isInBox, *item.modelView, *item.projection);
}

void SeenBound::measure(const osg::BoundingBox& box, bool isInBox, const osg::Matrixd& modelView,
                        const osg::Matrixd& projection) {
    if (!box.valid()) return;
    const osg::Vec3d scale = modelView.getScale();
    radius = box.radius() * std::max({scale.x(), scale.y(), scale.z()});

    // Dividing a cube round the sphere by its nearest and its farthest w holds all of it.
    const osg::Vec4d center = osg::Vec4d(osg::Vec3d(box.center()) * modelView, 1.0) * projection;
    const auto reachOf = [&](int axis) {
        return radius * osg::Vec3d(projection(0, axis), projection(1, axis), projection(2, axis)).length();
    };
    const double nearest = center.w() - reachOf(3);
    const double farthest = center.w() + reachOf(3);
    if (!(nearest > 0.0) || !std::isfinite(center.x() + center.y() + farthest) || !isInBox) return;
    const auto cellAt = [](double clip) {
        return static_cast<int>(std::clamp((clip + 1.0) / 2.0 * Coverage::size, 0.0, Coverage::size - 1.0));
    };
    const auto first = [&](int axis) {
        const double edge = center[axis] - reachOf(axis);
        return cellAt(edge / (edge < 0.0 ? nearest : farthest));
    };
    const auto last = [&](int axis) {
        const double edge = center[axis] + reachOf(axis);
        return cellAt(edge / (edge > 0.0 ? nearest : farthest));
    };
    cells = {first(0), last(0), first(1), last(1)};
}

} // namespace osgParticleLesson
