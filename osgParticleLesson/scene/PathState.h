#pragma once

#include "scene/GlobeFinder.h"

#include <cstdint>

namespace osgParticleLesson {

/// What the nodes above an effect say about it.
class PathState {
public:
    void follow(const osg::NodePath& path, bool guessesGlobe);

    /// A digest of the names on the path that was last followed, and of the placement to a thousandth. It is the same
    /// in every process that builds the same scene. It is 0 at the origin with no names, where `usualName` counts as
    /// none.
    std::uint32_t hashPlace(const osg::NodePath& path, const std::string& usualName) const;

    osg::Matrixd placement;
    Conditions conditions;

    /// The nearest nodes on the path that have these set, or null. They are valid only during the traversal.
    const osg::Node* budgetOwner = nullptr;
    const osg::Node* sceneryOwner = nullptr;

private:
    void noteUserValues(const osg::Node& node);

    GlobeFinder _globeFinder;
};

} // namespace osgParticleLesson
