#pragma once

#include "kernel/Conditions.h"

#include <osg/CoordinateSystemNode>

#include <cstdint>

namespace osgParticleLesson {

/// The user values that Surroundings.h sets.
inline constexpr const char* windKey = "osgParticleLesson.wind";
inline constexpr const char* qualityKey = "osgParticleLesson.quality";

/// What the nodes above an effect say about it.
class PathState {
public:
    /// Down the first `depth` nodes of the path.
    void follow(const osg::NodePath& path, std::size_t depth);

    /// Goes on from what `above` found at `top`, down to the node. Each on the way has one parent, and none is a globe.
    void followOn(const PathState& above, const osg::Node& top, const osg::Node& node);

    osg::Matrixd placement;
    Conditions conditions;

private:
    void pass(const osg::Node& node);
    void passDown(const osg::Node& top, const osg::Node& node);
    bool knowsGlobe(const osg::Matrixd& toWorld, double flatness) const;
    void noteGlobe(const osg::CoordinateSystemNode& system);
    void noteUserValues(const osg::Node& node);

    /// Asking a node for its class is slow, so that is done only when the path changes.
    std::uintptr_t _pathDigest = 0;
    std::size_t _globeIndex = 0; ///< Counted from 1; 0 for none.
};

} // namespace osgParticleLesson
