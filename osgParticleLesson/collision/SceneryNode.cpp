#include "collision/SceneryNode.h"

#include "base/Affine.h"
#include "base/Prefetch.h"
#include "kernel/Transforms.h"
#include "model/Mesh.h"

#include <osg/Camera>
#include <osg/Geode>
#include <osg/LOD>
#include <osg/MatrixTransform>
#include <osg/PositionAttitudeTransform>

#include <string_view>

namespace osgParticleLesson {
namespace {

/// Lists the children that a node's traverse() visits. A terrain engine's node may visit some that it does not hold as
/// a group.
class ActiveChildren : public osg::NodeVisitor {
public:
    ActiveChildren() : osg::NodeVisitor(TRAVERSE_ACTIVE_CHILDREN) { setNodeMaskOverride(~0U); }

    void apply(osg::Node& node) override { found.emplace_back(&node); }

    void listFor(osg::Node& node) {
        if (auto* const lod = dynamic_cast<osg::LOD*>(&node)) found = finestChildrenOf(*lod);
        else node.traverse(*this);
    }

    osg::NodeList found;
};

/// The node as a group, if its class is known to visit just its children.
osg::Group* asPlainGroup(osg::Node& node) {
    const std::type_info& type = typeid(node);
    const bool isPlain = type == typeid(osg::Group) || type == typeid(osg::Geode) ||
                         type == typeid(osg::MatrixTransform) || type == typeid(osg::PositionAttitudeTransform);
    return isPlain ? node.asGroup() : nullptr;
}

/// Reads a node's cached bound without computing it.
struct CachedBound : osg::Node {
    static const osg::BoundingSphere& of(const osg::Node& node) { return node.*&CachedBound::_boundingSphere; }
    static const bool& isCurrent(const osg::Node& node) { return node.*&CachedBound::_boundingSphereComputed; }
};

/// Computing a bound that holds a particle node would take that node's steps, from inside the step that is asking.
bool canAskForBound(const osg::Node& node) {
    return CachedBound::isCurrent(node) || node.getNumChildrenRequiringUpdateTraversal() == 0;
}

osg::BoundingBox boxOf(const osg::BoundingSphere& sphere) {
    const osg::Vec3d half = osg::Vec3d(1.0, 1.0, 1.0) * sphere.radius();
    return roundedOut({osg::Vec3d(sphere.center()) - half, osg::Vec3d(sphere.center()) + half});
}

} // namespace

bool SceneryNode::readDrawable(const osg::Drawable* drawable) {
    const std::size_t fingerprint = drawable ? TriangleTree::fingerprintOf(*drawable) : 0;
    if (std::exchange(_fingerprint, fingerprint) == fingerprint) return false;
    _drawableBox = drawable ? roundedOut(drawable->getBoundingBox()) : osg::BoundingBox();
    _readMesh = nullptr;
    _mesh.reset();
    return true;
}

LazyMesh* SceneryNode::readMesh() {
    if (osg::ref_ptr<osg::Node> node; !_mesh && _node.lock(node))
        _mesh = std::make_unique<LazyMesh>(*node->asDrawable());
    _readMesh.store(_mesh.get(), std::memory_order_release);
    return _mesh.get();
}

bool SceneryNode::readPlacement(const osg::Transform& transform, bool& isUsable) {
    osg::Matrixd matrix;
    thread_local ActiveChildren visitor;
    transform.computeLocalToWorldMatrix(matrix, &visitor);
    isUsable = transform.getReferenceFrame() == osg::Transform::RELATIVE_RF;
    if (_placement && _placement->toOuter == matrix) return false;
    isUsable = isUsable && isUsablePlacement(matrix);
    if (!isUsable) return false;
    const osg::Matrixd inverse = osg::Matrixd::inverse(matrix);
    double stretch = 0.0;
    for (int axis = 0; axis < 3; ++axis)
        stretch =
            std::max(stretch, std::abs(inverse(0, axis)) + std::abs(inverse(1, axis)) + std::abs(inverse(2, axis)));
    if (!_placement) _placement = std::make_unique<Placement>();
    *_placement = {matrix, inverse, xScaleOf(inverse), stretch};
    return true;
}

osg::BoundingBox SceneryNode::outerBox() const {
    osg::BoundingBox box = _index.bound();
    box.expandBy(_drawableBox);
    return _placement && box.valid() ? roundedOut(transformed(box, _placement->toOuter)) : box;
}

/// OSG tells no one of a change, so this compares every child's address and bound.
template <typename ChildAt> bool SceneryNode::readChildren(std::size_t count, const ChildAt& childAt, Reader& reader) {
    bool hasChanged = count != _children.size();
    if (hasChanged) {
        _children.resize(count, {nullptr, {}});
        _boxes.resize(count);
        _links = std::vector<std::atomic<SceneryNode*>>(count);
    }
    constexpr std::size_t ahead = 16;
    for (std::size_t index = 0; index < count; ++index) {
        if (index + ahead < count) prefetchLines(&CachedBound::isCurrent(childAt(index + ahead)));
        osg::Node& node = childAt(index);
        Child& child = _children[index];
        if (child.node == &node && CachedBound::isCurrent(node) && child.sphere == CachedBound::of(node)) continue;
        _links[index] = nullptr;
        osg::BoundingBox box;
        if (canAskForBound(node)) {
            box = boxOf(child.sphere = node.getBound());
        } else {
            SceneryNode& entry = reader.entryFor(node);
            reader.makeCurrent(entry);
            box = entry.outerBox();
            child.sphere = {{}, -2.0F};
        }
        hasChanged = hasChanged || child.node != &node || _boxes[index] != box;
        child.node = &node;
        _boxes[index] = box;
    }
    if (hasChanged) _index.fit(_boxes);
    return hasChanged;
}

bool SceneryNode::read(Reader& reader) {
    osg::ref_ptr<osg::Node> node;
    _node.lock(node);
    const bool isRootTransform = _isRoot && node && node->asTransform();
    bool counts = node && (node->getNodeMask() != 0 || reader.ignoresMasks() || isRootTransform) &&
                  (isRootTransform || !node->asCamera()) &&
                  node->libraryName() != std::string_view("osgParticleLesson");
    bool hasChanged = counts && !_isRoot && node->asTransform() && readPlacement(*node->asTransform(), counts);
    hasChanged = readDrawable(counts ? node->asDrawable() : nullptr) || hasChanged;

    if (osg::Group* const group = counts ? asPlainGroup(*node) : nullptr; group || !counts || node->asDrawable()) {
        const auto childAt = [&](std::size_t index) -> osg::Node& {
            return *group->getChild(static_cast<unsigned int>(index));
        };
        return readChildren(group ? group->getNumChildren() : 0, childAt, reader) || hasChanged;
    }

    // Only a plain group can be asked for one child later, so the others' children are linked now.
    ActiveChildren active;
    active.listFor(*node);
    const auto childAt = [&](std::size_t index) -> osg::Node& { return *active.found[index]; };
    hasChanged = readChildren(active.found.size(), childAt, reader) || hasChanged;
    for (std::size_t index = 0; index < _links.size(); ++index)
        if (const SceneryNode* const linked = _links[index]; !linked || !linked->standsFor(childAt(index)))
            _links[index] = &reader.entryFor(childAt(index));
    return hasChanged;
}

SceneryNode* SceneryNode::link(std::uint32_t number, Reader& reader) {
    osg::ref_ptr<osg::Node> node;
    osg::Group* const group = _node.lock(node) ? asPlainGroup(*node) : nullptr;
    if (group && number < group->getNumChildren() && group->getChild(number) == _children[number].node)
        _links[number].store(&reader.entryFor(*group->getChild(number)), std::memory_order_release);
    return child(number);
}

void SceneryNode::forgetLinks() {
    for (std::atomic<SceneryNode*>& each : _links) each.store(nullptr, std::memory_order_relaxed);
}

} // namespace osgParticleLesson
