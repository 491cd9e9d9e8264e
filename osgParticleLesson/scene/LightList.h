#pragma once

#include "render/SceneLight.h"

#include <osg/FrameStamp>
#include <osg/Node>

namespace osgParticleLesson {

/// Gives each update of one scene a SceneLight, and uses those that no frame holds any more again.
class LightList {
public:
    /// That of the scene whose update traversals start at the node.
    static std::shared_ptr<LightList> of(const osg::Node& root);

    const std::shared_ptr<SceneLight>& forFrame(const osg::FrameStamp& stamp);

    /// Null before the first update.
    const SceneLight* newest() const { return _newest.get(); }

private:
    std::vector<std::shared_ptr<SceneLight>> _all;
    std::shared_ptr<SceneLight> _newest;
    std::pair<unsigned int, double> _frame;
};

} // namespace osgParticleLesson
