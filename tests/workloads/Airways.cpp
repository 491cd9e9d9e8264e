#include "workloads/Staging.h"
#include "workloads/Workload.h"

namespace workloads {

Workload makeAirways(int aircraft, bool hasEffects) {
    constexpr double trailSeconds = 300.0;
    constexpr double speed = 250.0;
    constexpr double width = 300000.0;
    Workload airways{new osg::Group, 1920, 1080, {}, trailSeconds + 2.0};
    airways.root->addChild(makeSun());
    Dice dice;
    for (int index = 0; index < aircraft; ++index) {
        const osg::Vec2d over = dice.onSquare(width);
        const osg::Vec3d then(over, dice.between(9000.0, 12000.0));
        const osg::Matrixd heading = osg::Matrixd::rotate(dice.between(0.0, 2.0 * osg::PI), osg::Z_AXIS);
        const osg::ref_ptr mover = makeMover([=](double time) {
            return osg::Matrixd::translate(0.0, speed * (time - trailSeconds), 0.0) * heading *
                   osg::Matrixd::translate(then);
        });
        const osg::ref_ptr<osgParticleLesson::ParticleNode> trail = hasEffects ? loadPreset("contrail") : nullptr;
        if (trail) trail->setParameter("seconds", trailSeconds);
        mover->addChild(trail ? trail.get() : new osg::Group);
        airways.root->addChild(mover);
    }
    airways.viewAt = [](double) {
        return osgParticleLesson::PreferredView{
            {0.0, -width / 2.0, 8000.0}, {0.0, 0.0, 25000.0}, osg::Z_AXIS, 36.0, skyColor};
    };
    return airways;
}

} // namespace workloads
