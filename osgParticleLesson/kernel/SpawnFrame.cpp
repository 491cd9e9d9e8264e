#include "kernel/SpawnFrame.h"

#include "kernel/Transforms.h"

#include <osg/Quat>

namespace osgParticleLesson {

SpawnFrame::SpawnFrame() : SpawnFrame(SpawnPoint(), -1.0) {}

SpawnFrame::SpawnFrame(const SpawnPoint& point, double time) : velocity(point.velocity) {
    osg::Quat turn;
    if (point.normal.length2() > 0.0F) turn.makeRotate(osg::Vec3d(osg::Z_AXIS), osg::Vec3d(point.normal));
    setOrigin(point.position, false);
    setVector(spawned::AxisX, turn * osg::Vec3d(osg::X_AXIS));
    setVector(spawned::AxisZ, turn * osg::Vec3d(osg::Z_AXIS));
    std::copy_n(point.color.ptr(), 4, &words[spawned::Color]);
    words[spawned::Time] = static_cast<float>(time);
}

void SpawnFrame::setOrigin(const osg::Vec3d& place, bool isAnchored) {
    const osg::Vec3d anchor = isAnchored ? nearestAnchor(place) : osg::Vec3d();
    setVector(spawned::Anchor, anchor);
    setVector(spawned::Origin, place - anchor);
    _exactOrigin = place;
}

SpawnFrame SpawnFrame::transformed(const osg::Matrixd& matrix, bool toWorld) const {
    if (words[spawned::Time] < 0.0F) return {};
    SpawnFrame moved = *this;

    // A frame that was read back from a particle has only its words.
    moved.setOrigin((_exactOrigin == osg::Vec3d() ? origin() : _exactOrigin) * matrix, toWorld);
    for (const int axis : {spawned::AxisX, spawned::AxisZ})
        moved.setVector(axis, osg::Matrixd::transform3x3(vector(axis), matrix));
    moved.velocity = osg::Matrixd::transform3x3(velocity, matrix);
    return moved;
}

void SpawnFrame::setUpright(const osg::Matrixd& axes) {
    setVector(spawned::East, osg::Matrixd::transform3x3(osg::X_AXIS, axes));
    setVector(spawned::Up, osg::Matrixd::transform3x3(osg::Z_AXIS, axes));
}

} // namespace osgParticleLesson
