#include "collision/BoxTree.h"

namespace osgParticleLesson {

osg::BoundingBox roundedOut(const osg::BoundingBoxd& box) {
    const double size = std::max(box._min.length(), box._max.length());
    if (!box.valid() || !(size < 1e18)) return {};
    const osg::Vec3d rounding = osg::Vec3d(1.0, 1.0, 1.0) * (4e-7 * size);
    return {box._min - rounding, box._max + rounding};
}

void BoxTree::fit(const std::vector<osg::BoundingBox>& boxes) {
    if (_nodes.size() + 1 == 2 * boxes.size() && refit(boxes) <= 2.0 * _builtCost) return;
    std::vector<Item> items;
    items.reserve(boxes.size());
    for (const osg::BoundingBox& box : boxes)
        items.push_back({box.valid() ? box.center() : osg::Vec3f(), static_cast<std::uint32_t>(items.size())});
    _nodes.clear();
    _nodes.reserve(2 * items.size());
    if (!items.empty()) addNodes(items.data(), items.data() + items.size());
    _builtCost = refit(boxes);
}

/// Splits the items at their median, along the axis on which their centres spread most.
void BoxTree::addNodes(Item* first, Item* end) {
    const std::size_t own = _nodes.size();
    _nodes.push_back({{}, 0, {}, end - first == 1 ? first->number : inner});
    if (end - first > 1) {
        osg::BoundingBox centers;
        for (const Item* item = first; item != end; ++item) centers.expandBy(item->center);
        const osg::Vec3f size = centers._max - centers._min;
        const auto axis = static_cast<int>(std::max_element(size.ptr(), size.ptr() + 3) - size.ptr());
        Item* const middle = first + (end - first) / 2;
        std::nth_element(first, middle, end,
                         [&](const Item& one, const Item& other) { return one.center[axis] < other.center[axis]; });
        addNodes(first, middle);
        addNodes(middle, end);
    }
    _nodes[own].skip = static_cast<std::uint32_t>(_nodes.size());
}

/// Returns the cost of the tree, as the sum of its nodes' squared diagonals.
double BoxTree::refit(const std::vector<osg::BoundingBox>& boxes) {
    double cost = 0.0;
    for (std::size_t index = _nodes.size(); index-- > 0;) {
        Node& node = _nodes[index];
        osg::BoundingBox box;
        if (node.box != inner) box.expandBy(boxes[node.box]);
        else
            for (const Node* child : {&_nodes[index + 1], &_nodes[_nodes[index + 1].skip]})
                box.expandBy(osg::BoundingBox(child->low, child->high));
        node.low = box._min;
        node.high = box._max;
        if (box.valid()) cost += box.radius2();
    }
    return cost;
}

} // namespace osgParticleLesson
