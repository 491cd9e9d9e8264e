#pragma once

#include "sight/SightCloud.h"
#include "sim/Timeline.h"

namespace osgParticleLesson {

/// A snapshot of one node's particles, for line-of-sight queries. Any number of threads may query it.
class SightIndex {
public:
    /// The frame must be the timeline's current one. No thread may query during the build.
    void build(const Timeline& timeline, const std::vector<Silhouette>& silhouettes, const Frame& frame);

    /// Makes shows() return false until the next build.
    void invalidate() { _compiled.reset(); }

    /// Whether the timeline is still at the moment of the last build.
    bool shows(const Timeline& timeline) const {
        return _compiled && timeline.present().stepsTaken == _stepsTaken && timeline.time() == _time &&
               timeline.nodeToWorld() == _nodeToWorld;
    }

    const std::vector<SightCloud>& clouds() const { return _clouds; }
    const osg::Matrixd& nodeToWorld() const { return _nodeToWorld; }

private:
    std::shared_ptr<const CompiledEffect> _compiled;
    std::uint64_t _stepsTaken = 0;
    double _time = 0.0;
    osg::Matrixd _nodeToWorld;
    std::vector<SightCloud> _clouds;
};

} // namespace osgParticleLesson
