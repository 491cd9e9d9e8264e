#include "render/View.h"

namespace osgParticleLesson {
namespace {

Inputs& inputsOfThisThread() {
    thread_local Inputs inputs;
    return inputs;
}

} // namespace

View::View(const osg::Matrixd& modelView, const Frame& shown)
    : nodeToView(modelView), worldToView(shown.worldToLocal * nodeToView), frame(shown), inputs(inputsOfThisThread()) {
    const osg::Vec3d eyeInLocal = osg::Matrixd::inverse(nodeToView).getTrans();
    const osg::Vec3d eye = eyeInLocal * frame.localToWorld;
    eyeAnchor = nearestAnchor(eye);
    worldToView.preMultTranslate(eyeAnchor);
    const osg::Matrixd& upright = uprightAtEye = uprightAt(frame.globe.get(), eye);
    up = osg::Matrixd::transform3x3(osg::Vec3d(upright(2, 0), upright(2, 1), upright(2, 2)), worldToView);
    up.normalize();

    Inputs& own = inputsOfThisThread();
    own.copyWords(frame.inputs);
    own.setVector(input::EyeAnchor, eyeAnchor);
    own.setVector(input::EyeInWorld, eye - eyeAnchor);
    own.setVector(input::EyeInLocal, eyeInLocal);
    own.setAxes(input::WorldToView, worldToView);
    own.setAxes(input::LocalToView, nodeToView);
    own.setAxes(input::UprightAtEye, upright);
}

} // namespace osgParticleLesson
