#pragma once

#include <osg/Matrixd>

#include <algorithm>
#include <cmath>

namespace osgParticleLesson {

/// The most by which an affine matrix can lengthen a vector. It is exact without shear, and else too large: it is
/// Gershgorin's bound on the spectral norm.
inline double largestScaleOf(const osg::Matrixd& matrix) {
    const auto row = [&](int index) { return osg::Vec3d(matrix(index, 0), matrix(index, 1), matrix(index, 2)); };
    const double xy = std::abs(row(0) * row(1));
    const double yz = std::abs(row(1) * row(2));
    const double zx = std::abs(row(2) * row(0));
    return std::sqrt(std::max({row(0).length2() + xy + zx, row(1).length2() + xy + yz, row(2).length2() + yz + zx}));
}

/// For a matrix that is affine, with no division.
inline osg::Vec3d placedBy(const osg::Matrixd& matrix, const osg::Vec3d& point) {
    return osg::Matrixd::transform3x3(point, matrix) + matrix.getTrans();
}

} // namespace osgParticleLesson
