#include <osgParticleLesson/ParticleUpdateCallback.h>

#include <osgParticleLesson/ParticleNode.h>

#include "scene/NodeHandle.h"
#include "scene/UpdateCallback.h"

namespace osgParticleLesson {
namespace {

struct SlabCallback final : ParticleUpdateCallback, slabs::Allocated {};

} // namespace

ParticleUpdateCallback::ParticleUpdateCallback(const ParticleUpdateCallback& other, const osg::CopyOp& copyop)
    : osg::Object(other, copyop), osg::Callback(other, copyop), osg::NodeCallback(other, copyop) {}

void ensureUpdateCallback(osg::Node& node) {
    for (osg::Callback* callback = node.getUpdateCallback(); callback; callback = callback->getNestedCallback())
        if (dynamic_cast<ParticleUpdateCallback*>(callback)) return;
    node.addUpdateCallback(new SlabCallback);
}

void ParticleUpdateCallback::operator()(osg::Node* node, osg::NodeVisitor* visitor) {
    // Comparing types is much quicker than a cast.
    if (auto* const particles = typeid(*node) == typeid(ParticleNode) ? static_cast<ParticleNode*>(node)
                                                                      : dynamic_cast<ParticleNode*>(node))
        NodeHandle::of(*particles).update(*visitor);
    traverse(node, visitor);
}

} // namespace osgParticleLesson
