#pragma once

#include "scene/GlobeFinder.h"

#include <osg/CoordinateSystemNode>

#include <cstdint>

namespace osgParticleLesson {

/// The user values that Surroundings.h sets.
inline constexpr const char* windKey = "osgParticleLesson.wind";
inline constexpr const char* qualityKey = "osgParticleLesson.quality";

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

private:
    void noteUserValues(const osg::Node& node);

    GlobeFinder _globeFinder;
};

} // namespace osgParticleLesson
