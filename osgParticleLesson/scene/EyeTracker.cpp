#include "scene/EyeTracker.h"

namespace osgParticleLesson {

std::unique_ptr<EyeTracker> EyeTracker::of(const CompiledEffect& compiled) {
    const auto needsEyes = [](const CompiledEmitter& emitter) {
        return emitter.look.isEverywhere || emitter.look.readsEyeVelocity;
    };
    if (std::none_of(compiled.emitters.begin(), compiled.emitters.end(), needsEyes)) return nullptr;
    auto tracker = std::make_unique<EyeTracker>();
    for (const CompiledEmitter& emitter : compiled.emitters)
        tracker->_width = std::max(tracker->_width, 1.25 * emitter.look.wrapSize);
    return tracker;
}

void EyeTracker::updateMap(Eye& eye, const osg::Vec3d& place, const Timeline& timeline,
                           const ColliderFinder::Found& scenery) const {
    constexpr double highestShelter = 150.0;
    if (!scenery.scenery || _width == 0.0) return eye.note.scenery.reset();
    const osg::BoundingSphered region(place * osg::Matrixd::inverse(scenery.toWorld),
                                      (_width / 2.0 + highestShelter) / scenery.toWorld.getScale().x());
    const std::shared_ptr<const TriangleTree>& tree = eye.patch.update(*scenery.scenery, region, eye.note.frameNumber);
    if (eye.note.scenery && tree == eye.mapped && scenery.toWorld == eye.mappedPlace &&
        (place * eye.note.scenery->fromWorld).length() < HeightMap::fineWidthFor(_width) / 8.0)
        return;
    eye.mapped = tree;
    eye.mappedPlace = scenery.toWorld;
    eye.note.scenery = std::make_shared<const HeightMap>(*tree, scenery.toWorld, place,
                                                         uprightAt(timeline.conditions().globe.get(), place), _width);
}

void EyeTracker::see(osgUtil::CullVisitor& visitor, const Timeline& timeline, const ColliderFinder::Found& scenery) {
    constexpr double fastest = 1000.0; // Metres a second. Beyond this the camera has jumped.
    const osg::Camera* const camera = visitor.getCurrentCamera();
    const osg::FrameStamp* const stamp = visitor.getFrameStamp();
    if (!camera || !stamp) return;
    const osg::Vec3d place = osg::Matrixd::inverse(*visitor.getModelViewMatrix()).getTrans() * timeline.nodeToWorld();

    _eyes.erase(std::remove_if(_eyes.begin(), _eyes.end(), [](const Eye& each) { return !each.camera.valid(); }),
                _eyes.end());
    const auto found = std::find_if(_eyes.begin(), _eyes.end(), [&](const Eye& each) { return each.camera == camera; });
    Eye& eye =
        found != _eyes.end() ? *found : _eyes.emplace_back(Eye{camera, stamp->getSimulationTime(), {place, {}, {}}});

    // Only the first of a stereo pair counts for the speed, and a pause keeps it.
    if (std::exchange(eye.note.frameNumber, stamp->getFrameNumber()) != stamp->getFrameNumber()) {
        const osg::Vec3d travel = place - std::exchange(eye.note.place, place);
        const double seconds = stamp->getSimulationTime() - std::exchange(eye.time, stamp->getSimulationTime());
        if (seconds != 0.0)
            eye.note.velocity = travel.length() < fastest * std::abs(seconds) ? travel / seconds : osg::Vec3d();
    }
    updateMap(eye, place, timeline, scenery);
    _notes->add({place, eye.note.velocity, eye.note.scenery, eye.note.frameNumber});
}

} // namespace osgParticleLesson
