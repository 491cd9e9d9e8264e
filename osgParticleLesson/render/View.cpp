#include "render/View.h"

namespace osgParticleLesson {
namespace {

Inputs& inputsOfThisThread() {
    thread_local Inputs inputs;
    return inputs;
}

} // namespace

View::View(const osg::State& state, const Frame& frame)
    : nodeToView(state.getModelViewMatrix()), worldToView(osg::Matrixd::inverse(frame.localToWorld) * nodeToView),
      inputs(inputsOfThisThread()) {
    const osg::Vec3d eyeInLocal = osg::Matrixd::inverse(nodeToView).getTrans();
    const osg::Vec3d eye = eyeInLocal * frame.localToWorld;
    eyeAnchor = nearestAnchor(eye);
    worldToView.preMultTranslate(eyeAnchor);
    const osg::Matrixd upright = uprightAt(frame.globe.get(), eye);
    up = osg::Matrixd::transform3x3(osg::Vec3d(upright(2, 0), upright(2, 1), upright(2, 2)), worldToView);
    up.normalize();

    const auto sightOf = [](const osg::Matrixd& toView) {
        return -osg::Vec3d(toView(0, 2), toView(1, 2), toView(2, 2));
    };
    Inputs& own = inputsOfThisThread();
    own.copyWords(frame.inputs);
    own.setVector(input::EyeAnchor, eyeAnchor);
    own.setVector(input::EyeInWorld, eye - eyeAnchor);
    own.setVector(input::EyeInLocal, eyeInLocal);
    own.setVector(input::SightInWorld, sightOf(worldToView));
    own.setVector(input::SightInLocal, sightOf(nodeToView));
    own.setAxes(input::UprightAtEye, upright);
}

} // namespace osgParticleLesson
