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
    void follow(const osg::NodePath& path);

    /// A digest of the names on the path that was last followed, and of the placement to a thousandth. It is the same
    /// in every process that builds the same scene. It is 0 at the origin with no names, where `usualName` counts as
    /// none.
    std::uint32_t hashPlace(const osg::NodePath& path, const std::string& usualName) const;

    osg::Matrixd placement;
    Conditions conditions;

private:
    bool knowsGlobe(const osg::Matrixd& toWorld, double flatness) const;
    void noteGlobe(const osg::CoordinateSystemNode& system);
    void noteUserValues(const osg::Node& node);

    /// Asking a node for its class is slow, so that is done only when the path changes.
    std::uintptr_t _pathDigest = 0;
    std::size_t _globeIndex = 0; ///< Counted from 1; 0 for none.
};

} // namespace osgParticleLesson
