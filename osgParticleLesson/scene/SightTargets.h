#pragma once

#include "scene/NodeHandle.h"

#include <osgParticleLesson/Scene.h>

namespace osgParticleLesson {

/// An instance that lines of sight may cross. Lengths are in the coordinates that the root stands in.
struct SightTarget {
    /// The distances of an eye at which an osg::LOD above it shows it.
    struct DetailRange {
        osg::Vec3d center;
        double nearest, farthest;
    };

    bool isShownTo(const osg::Vec3d& eye) const {
        return std::all_of(ranges.begin(), ranges.end(), [&](const DetailRange& each) {
            const double distance = (eye - each.center).length();
            return each.nearest <= distance && distance < each.farthest;
        });
    }

    NodeHandle* handle;
    Site* site;
    osg::Matrixd toRoot;
    std::vector<DetailRange> ranges;
};

/// Follows masks and switches. It leaves out the subgraphs that none of `only` crosses, unless that is empty.
std::vector<SightTarget> findSightTargets(osg::Node& root, Span<const LineOfSight> only);

} // namespace osgParticleLesson
