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
    constexpr double highestShelter = 250.0;
    if (!scenery.scenery || _width == 0.0) return eye.note.scenery.reset();
    const bool hasMoved = !eye.note.scenery || scenery.toWorld != eye.mappedPlace ||
                          (place - eye.mappedFrom).length() >= HeightMap::fineWidthFor(_width) / 8.0;
    const osg::Matrixd toScenery = osg::Matrixd::inverse(scenery.toWorld);
    const osg::Vec3d scale = scenery.toWorld.getScale();
    const auto findPiecesRound = [&](const osg::Vec3d& middle) {
        const osg::Vec3d up =
            osg::Vec3d(osg::Z_AXIS) * uprightAt(timeline.globe(), middle) * (highestShelter + _width / 2.0);
        eye.found.clear();
        scenery.scenery->findPieces({(middle - up) * toScenery, osg::Matrixd::transform3x3(up * 2.0, toScenery),
                                     0.75 * _width / std::min({scale.x(), scale.y(), scale.z()})},
                                    eye.found);
    };
    if (!hasMoved) findPiecesRound(eye.mappedFrom);
    if (!hasMoved && eye.found == eye.mapped) return;
    findPiecesRound(place);
    std::swap(eye.mapped, eye.found);
    eye.mappedFrom = place;
    eye.mappedPlace = scenery.toWorld;
    eye.note.scenery = std::make_shared<const HeightMap>(TriangleTree(eye.mapped, place * toScenery), scenery.toWorld,
                                                         place, uprightAt(timeline.globe(), place), _width);
}

/// A cut looks like one frame at another velocity, so a velocity counts only if a vehicle could reach it from the last.
void EyeTracker::measure(Eye& eye, const osg::Vec3d& velocity, double seconds) {
    constexpr double fastest = 1000.0;
    constexpr double mostAcceleration = 200.0;
    const auto follows = [&](const osg::Vec3d& last) {
        return (velocity - last).length() <= mostAcceleration * std::min(seconds, 0.1) + 0.3 * last.length();
    };
    if (velocity.length() < fastest && (!eye.measured || follows(*eye.measured) || follows(eye.note.velocity)))
        eye.note.velocity = velocity;
    else if (velocity.length() >= fastest && eye.measured && follows(*eye.measured)) eye.note.velocity = {};
    eye.measured = velocity;
}

void EyeTracker::see(osgUtil::CullVisitor& visitor, const Timeline& timeline, const ColliderFinder::Found& scenery) {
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
        if (seconds != 0.0) measure(eye, travel / seconds, std::abs(seconds));
    }
    updateMap(eye, place, timeline, scenery);
    _notes->add({place, eye.note.velocity, eye.note.scenery, eye.note.frameNumber});
}

} // namespace osgParticleLesson
