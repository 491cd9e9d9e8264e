// The part of Timeline that shows its last step at the present time.

#include "sim/Timeline.h"

namespace osgParticleLesson {
namespace {

/// The most steps by which a stand-in is extrapolated. More would leave a gap at an emitter, or hide too many of its
/// particles. For CompiledEffect::derived().
struct MostLead {
    explicit MostLead(const CompiledEffect& compiled) {
        double seconds = 0.125;
        for (const CompiledEmitter& emitter : compiled.emitters)
            if (!emitter.birthSources.empty() && !emitter.marking)
                seconds = std::min(seconds, findLongestLife(emitter) / 3.0);
        steps = std::max(seconds / compiled.step, 1.0);
    }

    double steps;
};

} // namespace

double Timeline::lead() const {
    const double steps = time() / _compiled->step - static_cast<double>(_step - _compiled->prewarmSteps);
    if (!isStandIn()) return std::clamp(steps, 0.0, 1.0);
    const double most = _compiled->derived<MostLead>().steps;
    return std::clamp(steps, -most, most);
}

osg::Vec3d Timeline::shift() const {
    if (!isStandIn() || settings().spawnsOnly) return {};
    const double seconds = lead() * _compiled->step;
    if (std::abs(time() - timeOf(_step) - seconds) < 1e-3 * _compiled->step) return {};
    return _present.emitters().toWorld.getTrans() - (_placement.getTrans() + _inputs.vector(input::Velocity) * seconds);
}

double Timeline::extraTravel(std::size_t emitter) const {
    return isStandIn() ? std::abs(lead()) * _compiled->step * _backend->fastestOf(emitter) : 0.0;
}

osg::BoundingBoxd Timeline::bound(std::size_t emitter) const {
    const osg::BoundingBoxd box = _backend->bound(*this, emitter);
    if (!isStandIn() || !box.valid()) return box;
    const bool isInWorld = _compiled->emitters[emitter].world;
    osg::BoundingBoxd moves(osg::Vec3d(-1.0, -1.0, -1.0) * extraTravel(emitter),
                            osg::Vec3d(1.0, 1.0, 1.0) * extraTravel(emitter));
    if (isInWorld) {
        osg::Matrixd turn = worldToNode();
        turn.setTrans(osg::Vec3d());
        moves = transformed({moves._min + shift(), moves._max + shift()}, turn);
    }
    return {box._min + moves._min, box._max + moves._max};
}

void Timeline::previewBirths(std::size_t emitter, std::vector<Births>& births) const {
    const double lead = this->lead();
    if (lead <= 1e-6 || !_controls.isPlaced || isStandIn() || _compiled->emitters[emitter].marking) return;
    const double metres =
        _present.isMoving ? (_present.emitters().toWorld.getTrans() - _placement.getTrans()).length() : 0.0;
    if (hasOwnBirths()) _emitters[emitter].schedule.preview(_step + 1, lead, metres, parameters(), births);
    if (_spawns) _spawns->previewBirths(*this, emitter, _step + 1, lead, births);
}

Weather Timeline::weather() const {
    if (!_compiled->precipitation) return {};
    Weather weather = _compiled->precipitation->weatherFor(parameters());
    const double clearingSeconds = 0.75 * static_cast<double>(_longestWindow) * _compiled->step;
    const double left = _controls.stopTime == never ? 1.0 : 1.0 - (time() - _controls.stopTime) / clearingSeconds;
    weather.extinction *= static_cast<float>(_controls.isPlaced ? std::clamp(left, 0.0, 1.0) : 0.0);
    return weather;
}

void Timeline::describe(Frame& frame) const {
    const double lead = this->lead();
    if (frame.compiled != _compiled) frame.compiled = _compiled;
    frame.time = time();
    frame.weather = weather();
    frame.isMoving = _present.isMoving || !_isAtRest;
    frame.localToWorld = nodeToWorld();
    frame.worldToLocal = worldToNode();
    if (frame.globe != _present.globe) frame.globe = _present.globe;
    frame.inputs = _inputs;
    frame.inputs.setFrameClock(*_compiled, _step + 1, lead, seed());
    if (isStandIn()) return frame.inputs.setVector(input::Shift, shift());

    const Pose& now = _present.emitters();
    const osg::Matrixd& end = _present.isMoving ? now.toWorld : _placement;
    if (frame.isMoving || _inputsGlobe != globe())
        frame.inputs.setPlacement(_placement, end, now.fromWorld, lead * _compiled->step, globe());

    // So soon after a step, the rounding of its placement would outweigh the move.
    if (frame.isMoving && lead < 0.05) frame.inputs.setVector(input::Velocity, _inputs.vector(input::Velocity));
    if (!_compiled->colliders.empty()) _present.colliders.setInputs(*_compiled, 1.0, _placement, end, frame.inputs);
}

} // namespace osgParticleLesson
