#include "model/Revision.h"
#include "sim/Frame.h"
#include "support/Effects.h"

#include <osgParticleLesson/ParticleNode.h>

#include <osgUtil/UpdateVisitor>

namespace tests {
namespace {

TEST(Upkeep, ANodeWithNoEffectGivesOtherNodesNoEditsToLookFor) {
    const osg::ref_ptr node = new ParticleNode;
    osgUtil::UpdateVisitor visitor;
    const osg::ref_ptr stamp = new osg::FrameStamp;
    visitor.setFrameStamp(stamp);
    const std::uint64_t revision = latestRevision();
    for (unsigned int frame = 0; frame < 3; ++frame) {
        stamp->setFrameNumber(frame);
        node->accept(visitor);
    }
    EXPECT_EQ(latestRevision(), revision);
}

TEST(Upkeep, AFrameThatAWorkerFilledIsReusedIfThereIsNoDrawThread) {
    FrameQueue queue;
    const Frame* const first = &queue.begin();
    queue.publish(0);
    std::thread([&] {
        queue.begin();
        queue.publish(1);
    }).join();
    EXPECT_EQ(FrameQueue::Reader(queue, 1).frame(), first);
    EXPECT_EQ(&queue.begin(), first);
}

} // namespace
} // namespace tests
