#include "render/View.h"

#include "wind/WindSampling.h"

#include <algorithm>

namespace osgParticleLesson {

Inputs& View::storageOfThisThread() {
    thread_local Inputs inputs;
    return inputs;
}

View::View(const osg::Matrixd& modelView, const Frame& shown, Inputs& storage)
    : nodeToView(modelView), worldToView(shown.worldToLocal * nodeToView), frame(shown), inputs(storage) {
    const osg::Vec3d eyeInLocal = osg::Matrixd::inverse(nodeToView).getTrans();
    eye = eyeInLocal * frame.localToWorld;
    eyeAnchor = nearestAnchor(eye);
    worldToView.preMultTranslate(eyeAnchor);
    const osg::Matrixd upright = uprightAt(frame.globe.get(), eye);
    up = osg::Matrixd::transform3x3(osg::Vec3d(upright(2, 0), upright(2, 1), upright(2, 2)), worldToView);
    up.normalize();

    storage.copyWords(frame.inputs);
    storage.setVector(input::EyeAnchor, eyeAnchor);
    storage.setVector(input::EyeInWorld, eye - eyeAnchor);
    storage.setVector(input::EyeInLocal, eyeInLocal);
    storage.setAxes(input::WorldToView, worldToView);
    storage.setAxes(input::LocalToView, nodeToView);
    storage.setAxes(input::UprightAtEye, upright);
    if (!frame.eyes) return;
    storage.setVector(input::EyeWind, findWindChange(frame.inputs, *frame.compiled, frame.globe.get(), eye));
    if (frame.compiled->precipitation)
        storage.setWord(input::Headroom,
                        static_cast<float>(frame.weather.ceiling - locate(frame.globe.get(), eye).z()));
    EyeNote note = frame.eyes->find(eye);
    storage.setVector(input::EyeVelocity, note.velocity);
    scenery = std::move(note.scenery);
}

float View::findDaylight(const Look& look, const std::optional<osg::Vec3d>& sun) const {
    if (!sun || !frame.globe || frame.globe->flatness <= 0.0) return 1.0F;
    const osg::Vec3d place = placeOf(look);
    osg::Vec3d zenith = osg::Matrixd::transform3x3(osg::Z_AXIS, uprightAt(frame.globe.get(), place) * worldToView);
    zenith.normalize();
    return findDaylightAt(zenith * *sun, frame.globe->heightOf(place) / frame.globe->radius);
}

float findDaylightAt(double sineOfSun, double heightInRadii) {
    const double horizonDip = std::acos(1.0 / (1.0 + std::max(heightInRadii, 0.0)));
    const double elevation = osg::RadiansToDegrees(std::asin(std::clamp(sineOfSun, -1.0, 1.0)) + horizonDip);

    // Air bends the last light about a degree round the horizon.
    const double share = std::clamp((elevation + 1.0) / 5.0, 0.0, 1.0);
    return static_cast<float>(share * share * (3.0 - 2.0 * share));
}

} // namespace osgParticleLesson
