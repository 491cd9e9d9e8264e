#include <osgParticleLesson/Scene.h>

#include "scene/NodeHandle.h"
#include "world/PositionStatistics.h"

#include <osgParticleLesson/ParticleDrawable.h>
#include <osgParticleLesson/ParticleEventHandler.h>
#include <osgParticleLesson/internal/Plugins.h>

#include <osg/ComputeBoundsVisitor>

#include <algorithm>
#include <set>

namespace osgParticleLesson {
namespace {

class ParticleNodeFinder : public osg::NodeVisitor {
public:
    struct Found {
        osg::ref_ptr<ParticleNode> node;
        osg::Matrixd toRoot;
    };

    explicit ParticleNodeFinder(osg::Node& root) : osg::NodeVisitor(TRAVERSE_ALL_CHILDREN) {
        setNodeMaskOverride(~0U);
        root.accept(*this);
    }

    void apply(osg::Group& group) override {
        if (!_visited.insert(&group).second) return;
        if (auto* node = dynamic_cast<ParticleNode*>(&group))
            found.push_back({node, osg::computeLocalToWorld(getNodePath())});
        traverse(group);
    }

    std::vector<Found> found;

private:
    std::set<const osg::Group*> _visited;
};

/// Where most visible particles are on the way to the preview, which may be a small part of where they can go.
osg::BoundingBox previewBox(const ParticleNode& node) {
    const osg::ref_ptr<const Effect> expanded = node.getEffect()->expandLinks();
    const Effect& effect = *expanded;
    Simulation simulation(&effect);
    osg::BoundingBox box;
    for (const double share : {0.1, 0.5, 1.0}) {
        simulation.seek(share * effect.get("previewTime").toNumber());
        PositionStatistics positions;
        double sizes = 0.0;
        for (const Particle& each : simulation.getParticles()) {
            if (!effect.getEmitters()[each.emitter]->get("visible").toFlag()) continue;
            positions.add(each.position);
            sizes += each.size;
        }
        if (positions.count() == 0.0) continue;
        const osg::Vec3d margin = osg::Vec3d(1.0, 1.0, 1.0) * (0.7 * sizes / positions.count());
        box.expandBy(positions.core()._min - margin);
        box.expandBy(positions.core()._max + margin);
    }
    return box;
}

void frameWhole(osg::Node& root, double aspect, PreferredView& view) {
    osg::ComputeBoundsVisitor bounds;
    root.accept(bounds);
    const auto* const alone = dynamic_cast<ParticleNode*>(&root);
    const auto isOurs = [&](unsigned int child) {
        return dynamic_cast<const ParticleDrawable*>(alone->getChild(child)) != nullptr;
    };
    if (alone && alone->getEffect() && alone->getNumChildren() > 0 && isOurs(alone->getNumChildren() - 1))
        if (const osg::BoundingBox preview = previewBox(*alone); preview.valid()) bounds.getBoundingBox() = preview;
    const osg::BoundingBox box =
        bounds.getBoundingBox().valid() ? bounds.getBoundingBox() : osg::BoundingBox(-1, -1, -1, 1, 1, 1);
    const osg::Vec3d half = (box._max - box._min) / 2.0;
    const double tangent = std::tan(osg::DegreesToRadians(view.fieldOfView / 2.0));
    const double distance = std::max({half.z(), half.x() / aspect, half.y() / 2.0, 1e-3}) / tangent * 1.1 + half.y();
    view.target = box.center();
    view.eye = view.target + osg::Vec3d(0.0, -distance, distance * 0.15);
}

} // namespace

void internal::noteRead(osg::Node& node, const osgDB::Options* options) {
    if (!options ||
        (options->getObjectCacheHint() & (osgDB::Options::CACHE_NODES | osgDB::Options::CACHE_OBJECTS)) == 0)
        return;
    for (const osg::ref_ptr<ParticleNode>& each : findParticleNodes(node)) NodeHandle::of(*each).mayBeCached = true;
}

osg::ref_ptr<osg::Node> makeNode(osg::Object* object) {
    if (osg::Node* const graph = object ? object->asNode() : nullptr) {
        const std::vector<osg::ref_ptr<ParticleNode>> nodes = findParticleNodes(*graph);
        const auto mayBeCached = [](const osg::ref_ptr<ParticleNode>& each) {
            return NodeHandle::of(*each).mayBeCached;
        };
        return std::any_of(nodes.begin(), nodes.end(), mayBeCached) ? osg::clone(graph, osg::CopyOp::DEEP_COPY_NODES)
                                                                    : graph;
    }
    osg::ref_ptr<Effect> effect = dynamic_cast<Effect*>(object);
    if (auto* emitter = dynamic_cast<EmitterConfig*>(object)) {
        effect = new Effect;
        effect->setName(emitter->getName());
        effect->setParameters(emitter->getStandaloneParameters());
        effect->addEmitter(emitter);
    }
    if (!effect) return nullptr;
    osg::ref_ptr node = new ParticleNode(effect);
    node->setName(effect->getName());
    if (!effect->getKeyBindings().empty()) node->addEventCallback(new ParticleEventHandler);
    return node;
}

std::vector<osg::ref_ptr<ParticleNode>> findParticleNodes(osg::Node& root) {
    const ParticleNodeFinder finder(root);
    std::vector<osg::ref_ptr<ParticleNode>> nodes;
    nodes.reserve(finder.found.size());
    for (const ParticleNodeFinder::Found& each : finder.found) nodes.push_back(each.node);
    return nodes;
}

PreferredView findView(osg::Node& root, double aspect) {
    const ParticleNodeFinder finder(root);
    PreferredView view;
    for (const auto& [node, toRoot] : finder.found) {
        const Effect* effect = node->getEffect();
        if (!effect || hasErrors(node->getDiagnostics())) continue;
        const Value& background = effect->get("background");
        if (background != effect->findProperty("background")->defaultValue)
            view.background = osg::Vec4d(background.toVector(), Value(background.numbers[3]).toNumber());
        const osg::Vec3d eye = effect->get("eye").toVector();
        const osg::Vec3d target = effect->get("target").toVector();
        if (eye == target) continue;
        const bool vertical = eye.x() == target.x() && eye.y() == target.y();
        view.eye = eye * toRoot;
        view.target = target * toRoot;
        view.up = osg::Matrixd::transform3x3(vertical ? osg::Vec3d(0, 1, 0) : osg::Vec3d(0, 0, 1), toRoot);
        view.fieldOfView = effect->get("fieldOfView").toNumber();
        return view;
    }
    frameWhole(root, aspect, view);
    return view;
}

} // namespace osgParticleLesson
