#pragma once

#include <osg/BoundingBox>
#include <osg/Matrixd>

namespace osgParticleLesson {

/// Interpolates each element linearly, `share` of the way from `from` to `to`.
osg::Matrixd between(const osg::Matrixd& from, const osg::Matrixd& to, double share);

/// False if the matrix is singular or not finite.
bool isUsablePlacement(const osg::Matrixd& matrix);

/// The nearest point at which world particles can be anchored.
osg::Vec3d nearestAnchor(const osg::Vec3d& position);

/// The box that holds `box` after an affine transform.
osg::BoundingBoxd transformed(const osg::BoundingBoxd& box, const osg::Matrixd& matrix);

} // namespace osgParticleLesson
