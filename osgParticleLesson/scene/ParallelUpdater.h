#pragma once

#include "scene/PathState.h"

#include <osgParticleLesson/ParticleNode.h>

namespace osgParticleLesson {

/// Updates nodes, and many small ones at once where no one can tell: the first of a run looks ahead along the
/// traversal, as far as it is sure that no code of the host's will run, and steps the nodes on the way over all
/// threads.
class ParallelUpdater {
public:
    static ParallelUpdater& ofThisThread();

    /// The visitor has reached the node.
    void update(ParticleNode& node, const osg::NodeVisitor& visitor);

private:
    enum class Progress : std::uint8_t { Waiting, Advanced, Done };

    struct Member {
        ParticleNode* node;
        Progress progress;
    };

    std::size_t gather(const osg::NodeVisitor& visitor);
    bool gatherChildren(osg::Group& group, unsigned int first, const osg::NodeVisitor& visitor);
    unsigned int findChild(const osg::Group& parent, const osg::Node* child, std::size_t depth);
    void advanceMembers(const osg::NodeVisitor& visitor, std::size_t sharedDepth);

    std::vector<Member> _members;            ///< In the order of the traversal.
    std::size_t _reached = 0;                ///< How many of them it has come to.
    std::vector<unsigned int> _lastChildren; ///< For each depth, where findChild() last found one.
    PathState _above;                        ///< Of what is above all the members, where the host's own classes may be.
};

} // namespace osgParticleLesson
