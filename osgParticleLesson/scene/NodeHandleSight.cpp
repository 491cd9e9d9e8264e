// The part of NodeHandle that serves lines of sight.

#include "scene/NodeHandle.h"
#include "sight/SightPieces.h"

namespace osgParticleLesson {
namespace {

bool isAtRest(const Instance& instance) {
    return instance.state() == Instance::State::Idle || instance.state() == Instance::State::Finished;
}

} // namespace

NodeHandle::Outlook NodeHandle::findOutlook(Site& site, std::vector<osg::BoundingSphered>* pieces) {
    const std::lock_guard lock(_mutex);
    if (_compilation->isOutOfDate()) followEffect();
    Instance& instance = site.instance;
    instance.takeDueSteps();
    Outlook outlook;
    if (isAtRest(instance)) return outlook;
    const Frame* const frame = instance.isFrameStale() ? nullptr : instance.frame();
    if (instance.timeline().compiled()->precipitation && !(frame && frame->isBlank))
        outlook = {instance.timeline().weather(), instance.timeline().present().globe};
    outlook.isBounded = pieces && frame && !instance.gpu() && instance.state() == Instance::State::Playing;
    if (outlook.isBounded) findSightPieces(*frame, *pieces);
    else if (pieces && instance.state() == Instance::State::Asleep && instance.bounds().sphere().valid()) {
        pieces->emplace_back(instance.bounds().sphere().center(), instance.bounds().sphere().radius());
        outlook.isBounded = true;
    }
    return outlook;
}

bool NodeHandle::prepareSight(Site& site) {
    const std::lock_guard lock(_mutex);
    const bool needsSample = _backendChoice.wantSample();
    if (needsSample) followEffect();
    for (std::size_t index = 0; needsSample && index < _sites.all().size(); ++index)
        if (Instance& each = _sites.all()[index]->instance; each.hostFrame())
            each.player().advanceTo(each.player().time());
    if (isAtRest(site.instance)) return false;
    site.prepareSight();
    return true;
}

const SightIndex& NodeHandle::indexSight(Site& site) {
    const std::lock_guard lock(_mutex);
    return site.sight();
}

} // namespace osgParticleLesson
