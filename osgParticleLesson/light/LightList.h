#pragma once

#include "light/SceneLight.h"

#include <osg/FrameStamp>
#include <osg/observer_ptr>

namespace osgParticleLesson {

/// Gives each update of one scene a SceneLight, and reuses those that no frame holds any more.
class LightList {
public:
    const std::shared_ptr<SceneLight>& forFrame(const osg::FrameStamp& stamp);

    /// Null if no node has taken part in this frame or the last, as when the only fire has left the scene.
    const SceneLight* newest() const;

    /// The last that forFrame() gave. The frames of earlier ones may have been reused.
    const SceneLight* current() const { return _newest.get(); }

private:
    std::vector<std::shared_ptr<SceneLight>> _all;
    std::shared_ptr<SceneLight> _newest;
    std::pair<unsigned int, double> _frame;
    osg::observer_ptr<const osg::FrameStamp> _stamp; ///< The viewer's stamp, which advances in every frame.
};

} // namespace osgParticleLesson
