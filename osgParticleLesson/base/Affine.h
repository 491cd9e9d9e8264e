#pragma once

#include <osg/Matrixd>

#include <algorithm>
#include <cmath>

namespace osgParticleLesson {

/// Where a matrix takes the unit vector of an axis, from 0 to 2. Row 3 is its translation.
inline osg::Vec3d rowOf(const osg::Matrixd& matrix, int row) {
    return {matrix(row, 0), matrix(row, 1), matrix(row, 2)};
}

/// The scale of its X, which stands for all three wherever one number must.
inline double xScaleOf(const osg::Matrixd& matrix) { return rowOf(matrix, 0).length(); }

/// That of its linear part. It is negative for a mirror.
inline double determinantOf(const osg::Matrixd& matrix) {
    return (rowOf(matrix, 0) ^ rowOf(matrix, 1)) * rowOf(matrix, 2);
}

inline bool isPerspectiveProjection(const osg::Matrixd& projection) { return projection(2, 3) != 0.0; }

/// The most by which an affine matrix can lengthen a vector. It is exact without shear, and else too large: it is
/// Gershgorin's bound on the spectral norm.
inline double largestScaleOf(const osg::Matrixd& matrix) {
    const auto row = [&](int index) { return rowOf(matrix, index); };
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
