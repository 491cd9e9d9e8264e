#include "light/LightList.h"

namespace osgParticleLesson {

const SceneLight* LightList::newest() const {
    return _stamp.valid() && _stamp->getFrameNumber() - _frame.first > 1 ? nullptr : _newest.get();
}

const std::shared_ptr<SceneLight>& LightList::forFrame(const osg::FrameStamp& stamp) {
    const std::pair frame(stamp.getFrameNumber(), stamp.getSimulationTime());
    if (std::exchange(_frame, frame) == frame && _newest) return _newest;
    _stamp = &stamp;
    _newest.reset();
    const auto spare = std::find_if(_all.begin(), _all.end(),
                                    [](const std::shared_ptr<SceneLight>& each) { return each.use_count() == 1; });
    _newest = spare != _all.end() ? *spare : _all.emplace_back(std::make_shared<SceneLight>());
    _newest->begin({this, frame.first, frame.second});
    return _newest;
}

} // namespace osgParticleLesson
