#include "workloads/Staging.h"
#include "workloads/Workload.h"

#include <cmath>

namespace workloads {

using osgParticleLesson::PreferredView;

Workload makeYard(const CopyMaker& make, const Crowd& crowd) {
    Workload yard;
    yard.settlingTime = crowd.settlingTime;
    if (crowd.sunHeight > 0.0) yard.root->addChild(makeSun(crowd.sunHeight));
    const double scale = crowd.yardScale;
    const int columns = static_cast<int>(std::lround(std::sqrt(1.6 * crowd.copies))); // 1,000 are 40 by 25.
    const int rows = (crowd.copies + columns - 1) / columns;
    for (int copy = 0; copy < crowd.copies; ++copy) {
        const int row = copy / columns;
        const osg::Vec3d cell(copy % columns - (columns - 1) / 2.0, row - (rows - 1) / 2.0, 0.0);
        const osg::ref_ptr mover = makeCircler(cell * scale, scale, crowd.speedInYard(), copy);
        mover->addChild(make());
        yard.root->addChild(mover);
    }
    const osg::Vec3d eye = osg::Vec3d(0.0, -48.0, 14.0) * scale * std::max(columns / 40.0, 1.0);
    yard.viewAt = [eye](double) { return PreferredView{eye, {}}; };
    return yard;
}

Workload makeField(const CopyMaker& make, const Crowd& crowd) {
    constexpr double width = 3000.0;
    constexpr double secondsPerRadian = 4.0;
    Workload field{new osg::Group, 1920, 1080, {}, crowd.settlingTime};
    field.root->addChild(crowd.sunHeight > 0.0 ? makeSun(crowd.sunHeight) : makeSun());
    field.root->addChild(Terrain(1, width, [](double, double) { return 0.0; }).geometry());
    Dice dice;
    for (int copy = 0; copy < crowd.copies; ++copy) {
        const osg::Vec3d place(dice.onSquare(width), crowd.fieldHeight);
        const osg::ref_ptr<osg::MatrixTransform> holder =
            crowd.speed > 0.0 ? makeCircler(place, secondsPerRadian * crowd.speed, crowd.speed, copy)
                              : osg::ref_ptr(new osg::MatrixTransform(osg::Matrixd::translate(place)));
        holder->addChild(make());
        field.root->addChild(holder);
    }
    field.viewAt = [](double) { return PreferredView{{0.0, -width / 2, 60.0}, {}, osg::Z_AXIS, 36.0, skyColor}; };
    return field;
}

} // namespace workloads
