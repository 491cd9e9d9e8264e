#pragma once

#include "forecasts/Forecast.h"

#include <osg/Vec2f>
#include <osg/Vec4f>

namespace osgParticleLesson::forecasts {

/// Takes values from a file's lattice to the even axes of a WindGrid. An even lattice is kept as it is. Any other is
/// resampled, from the places of its points alone, so no map projection need be known.
class Regridding {
public:
    /// `planes` is how many it must take. It throws Refusal if they would be too many points.
    Regridding(const Lattice& lattice, std::size_t planes);

    const WindGrid& emptyGrid() const { return _grid; }

    /// Appends one level, from a velocity and a height for each point of the lattice.
    void append(const std::vector<osg::Vec4f>& points, WindGrid& grid) const;

private:
    void planRectilinear(const std::vector<double>& xs, const std::vector<double>& ys, std::size_t planes);
    void planCurvilinear(const Lattice& lattice, std::size_t planes);

    std::size_t _columns, _rows;
    WindGrid _grid;

    /// For each point of the grid, its column and row in the lattice, or NaN beyond that. It is empty if they are the
    /// same.
    std::vector<osg::Vec2f> _sources;
};

/// At each point, the direction of the grid's own X axis, as east and north. Map projections for weather keep angles,
/// so the Y axis is square to it. It is empty if the axes are east and north already.
std::vector<osg::Vec2f> findXAxes(const Lattice& lattice);

} // namespace osgParticleLesson::forecasts
