#include "forecasts/Regridding.h"

#include <osg/BoundingBox>

#include <algorithm>
#include <cmath>
#include <utility>

namespace osgParticleLesson::forecasts {
namespace {

/// A resampled grid is up to this much finer than its lattice, so that it is smoothed little, while it has no more
/// points than that.
constexpr double mostRefinement = 3.0;
constexpr double mostRefinedPoints = 8e6;

osg::Vec3d onSphere(const osg::Vec2d& place) {
    const double longitude = osg::DegreesToRadians(place.x());
    const double latitude = osg::DegreesToRadians(place.y());
    return {std::cos(latitude) * std::cos(longitude), std::cos(latitude) * std::sin(longitude), std::sin(latitude)};
}

/// The X of each column and the Y of each row, if all rows and columns agree. Longitudes do not jump.
std::optional<std::array<std::vector<double>, 2>> findAxes(const Lattice& lattice) {
    std::array<std::vector<double>, 2> axes;
    for (std::size_t index = 0; index < lattice.places.size(); ++index) {
        const osg::Vec2d& place = lattice.places[index];
        const osg::Vec2d expected(lattice.places[index % lattice.columns].x(),
                                  lattice.places[index - index % lattice.columns].y());
        if ((place - expected).length2() > 1e-10) return std::nullopt;
        if (index < lattice.columns)
            axes[0].push_back(index == 0 || !lattice.isGeographic
                                  ? place.x()
                                  : axes[0].back() + std::remainder(place.x() - axes[0].back(), 360.0));
        if (index % lattice.columns == 0) axes[1].push_back(place.y());
    }
    return axes;
}

/// An even axis for those coordinates: their own if they are even, and otherwise one whose step is about their least.
WindGrid::Axis fitAxis(const std::vector<double>& places) {
    if (places.size() < 2) return {places[0], 1.0, 1};
    const double span = places.back() - places.front();
    const double step = span / static_cast<double>(places.size() - 1);
    double least = 1.0;
    double error = 0.0;
    for (std::size_t index = 1; index < places.size(); ++index) {
        const double share = (places[index] - places[index - 1]) / step;
        if (!(share > 0.0)) throw Refusal("its coordinates do not run in one direction");
        least = std::min(least, share);
        error = std::max(error, std::abs((places[index] - places[0]) / step - static_cast<double>(index)));
    }

    // Files round their coordinates, and a Gaussian grid's latitudes are about as near to even.
    constexpr double tolerance = 0.02;
    constexpr double mostFiner = 16.0;
    const double finer = error < tolerance ? 1.0 : std::ceil(std::min(2.0 / least, mostFiner));
    return {places[0], step / finer, static_cast<unsigned int>(finer * static_cast<double>(places.size() - 1)) + 1};
}

/// The place among `places` of each point of the axis.
std::vector<float> findSources(const std::vector<double>& places, const WindGrid::Axis& axis) {
    std::vector<float> sources;
    std::size_t below = 0;
    for (unsigned int index = 0; index < axis.count; ++index) {
        const double wanted = axis.first + axis.step * index;
        while (below + 2 < places.size() && (wanted - places[below + 1]) * axis.step > 0.0) ++below;
        sources.push_back(axis.count == places.size()
                              ? static_cast<float>(index)
                              : static_cast<float>(static_cast<double>(below) +
                                                   (wanted - places[below]) / (places[below + 1] - places[below])));
    }
    return sources;
}

/// Finds where points of the sphere lie in a lattice, by Newton's method on its bilinear cells.
class LatticeWalker {
public:
    explicit LatticeWalker(const Lattice& lattice)
        : _columns(lattice.columns),
          _last(static_cast<double>(lattice.columns - 1), static_cast<double>(lattice.rows - 1)), _at(_last * 0.5) {
        _points.reserve(lattice.places.size());
        for (const osg::Vec2d& place : lattice.places) _points.push_back(onSphere(place));
    }

    /// It starts from the last result, so near points are quick. Beyond the lattice, the result is NaN.
    osg::Vec2f find(const osg::Vec3d& point) {
        constexpr int mostSteps = 24;
        for (int step = 0; step < mostSteps; ++step) {
            const osg::Vec2d corner(std::min(std::floor(_at.x()), _last.x() - 1.0),
                                    std::min(std::floor(_at.y()), _last.y() - 1.0));
            const osg::Vec2d share = _at - corner;
            const osg::Vec3d* const low =
                &_points[static_cast<std::size_t>(corner.y()) * _columns + static_cast<std::size_t>(corner.x())];
            const osg::Vec3d* const high = low + _columns;
            const osg::Vec3d across = (low[1] - low[0]) * (1.0 - share.y()) + (high[1] - high[0]) * share.y();
            const osg::Vec3d onLow = low[0] + (low[1] - low[0]) * share.x();
            const osg::Vec3d up = high[0] + (high[1] - high[0]) * share.x() - onLow;
            const osg::Vec3d here = onLow + up * share.y();
            const osg::Vec3d miss = point * here.length() - here;
            const osg::Vec3d normal = across ^ up;
            if (!(normal.length2() > 0.0)) break;
            const osg::Vec2d wanted =
                _at + osg::Vec2d((miss ^ up) * normal, (across ^ miss) * normal) / normal.length2();
            const osg::Vec2d next(std::clamp(wanted.x(), 0.0, _last.x()), std::clamp(wanted.y(), 0.0, _last.y()));
            if ((std::exchange(_at, next) - next).length2() > 1e-8) continue;
            if ((wanted - next).length2() > 0.25 || point * here < 0.0) break;
            return next;
        }
        return {std::nanf(""), 0.0F};
    }

    /// The mean distance between neighbours in the middle row, in degrees.
    double spacing() const {
        const osg::Vec3d* const row = &_points[_points.size() / _columns / 2 * _columns];
        double sum = 0.0;
        for (std::size_t column = 1; column < _columns; ++column) sum += (row[column] - row[column - 1]).length();
        return osg::RadiansToDegrees(sum / _last.x());
    }

    void restart() { _at = _last * 0.5; }

private:
    std::size_t _columns;
    std::vector<osg::Vec3d> _points;
    osg::Vec2d _last, _at;
};

} // namespace

Regridding::Regridding(const Lattice& lattice, std::size_t planes) : _columns(lattice.columns), _rows(lattice.rows) {
    _grid.isGeographic = lattice.isGeographic;
    for (const osg::Vec2d& place : lattice.places)
        if (!(lattice.isGeographic ? std::abs(place.x()) <= 720.0 && std::abs(place.y()) <= 90.001
                                   : place.length2() < 1e24))
            throw Refusal("some of its coordinates are missing or out of range");
    if (const auto axes = findAxes(lattice)) planRectilinear((*axes)[0], (*axes)[1], planes);
    else planCurvilinear(lattice, planes);
}

void Regridding::planRectilinear(const std::vector<double>& xs, const std::vector<double>& ys, std::size_t planes) {
    _grid.x = fitAxis(xs);
    _grid.y = fitAxis(ys);
    checkPointCount(static_cast<double>(planes) * _grid.x.count * _grid.y.count);
    if (_grid.x.count == _columns && _grid.y.count == _rows) return;
    const std::vector<float> columns = findSources(xs, _grid.x);
    for (const float row : findSources(ys, _grid.y))
        for (const float column : columns) _sources.emplace_back(column, row);
}

void Regridding::planCurvilinear(const Lattice& lattice, std::size_t planes) {
    if (_columns < 2 || _rows < 2) throw Refusal("its points lie along a line, and not on a grid");
    LatticeWalker walker(lattice);
    const double middle = lattice.places[_rows / 2 * _columns + _columns / 2].x();
    osg::BoundingBoxd box;
    for (const osg::Vec2d& place : lattice.places)
        box.expandBy(middle + std::remainder(place.x() - middle, 360.0), place.y(), 0.0);
    bool goesRound = false;
    for (const double pole : {-90.0, 90.0}) {
        walker.restart();
        if (walker.find(onSphere({0.0, pole})).isNaN()) continue;
        box.expandBy(middle, pole, 0.0);
        goesRound = true;
    }
    const osg::Vec2d size(goesRound ? 360.0 : box.xMax() - box.xMin(), box.yMax() - box.yMin());
    const double widest = std::cos(osg::DegreesToRadians(std::clamp(0.0, box.yMin(), box.yMax())));
    const osg::Vec2d cells = osg::Vec2d(size.x() * widest, size.y()) / walker.spacing();
    const double points = (cells.x() + 2.0) * (cells.y() + 2.0) * static_cast<double>(planes);
    checkPointCount(points);
    const double refinement = std::clamp(std::sqrt(mostRefinedPoints / points), 1.0, mostRefinement);
    const auto axisOf = [&](double first, int axis, bool joins) {
        const double steps = std::max(std::ceil(cells[axis] * refinement), 1.0);
        return WindGrid::Axis{first, size[axis] / steps, static_cast<unsigned int>(steps) + (joins ? 0 : 1)};
    };
    _grid.x = axisOf(box.xMin(), 0, goesRound);
    _grid.y = axisOf(box.yMin(), 1, false);
    for (unsigned int row = 0; row < _grid.y.count; ++row) {
        walker.restart();
        for (unsigned int column = 0; column < _grid.x.count; ++column)
            _sources.push_back(
                walker.find(onSphere({_grid.x.first + _grid.x.step * column, _grid.y.first + _grid.y.step * row})));
    }
}

void Regridding::append(const std::vector<osg::Vec4f>& points, WindGrid& grid) const {
    const auto add = [&](const osg::Vec4f& point) {
        grid.velocities.emplace_back(point.x(), point.y(), point.z());
        grid.heights.push_back(point.w());
    };
    if (_sources.empty()) std::for_each(points.begin(), points.end(), add);
    for (const osg::Vec2f& source : _sources) {
        // The corners that have values stand for those that do not, if they are the nearer.
        osg::Vec4f sum;
        float weights = 0.0F;
        for (std::size_t corner = 0; corner < 4 && !source.isNaN(); ++corner) {
            const std::size_t column = static_cast<std::size_t>(std::max(source.x(), 0.0F)) + corner % 2;
            const std::size_t row = static_cast<std::size_t>(std::max(source.y(), 0.0F)) + corner / 2;
            if (column >= _columns || row >= _rows || points[row * _columns + column].isNaN()) continue;
            const float weight = (1.0F - std::abs(source.x() - static_cast<float>(column))) *
                                 (1.0F - std::abs(source.y() - static_cast<float>(row)));
            sum += points[row * _columns + column] * weight;
            weights += weight;
        }
        add(weights > 0.5F ? sum / weights : osg::Vec4f(0.0F, 0.0F, 0.0F, std::nanf("")));
    }
}

std::vector<osg::Vec2f> findXAxes(const Lattice& lattice) {
    std::vector<osg::Vec2f> axes;
    if (findAxes(lattice)) return axes;
    for (std::size_t index = 0; index < lattice.places.size(); ++index) {
        const std::size_t column = index % lattice.columns;
        const osg::Vec3d along = onSphere(lattice.places[index + (column + 1 < lattice.columns ? 1 : 0)]) -
                                 onSphere(lattice.places[index - (column > 0 ? 1 : 0)]);
        const osg::Vec3d east = onSphere({lattice.places[index].x() + 90.0, 0.0});
        osg::Vec2d axis(along * east, along * (onSphere(lattice.places[index]) ^ east));
        axis.normalize();
        axes.emplace_back(lattice.isXReversed ? -axis : axis);
    }
    return axes;
}

} // namespace osgParticleLesson::forecasts
