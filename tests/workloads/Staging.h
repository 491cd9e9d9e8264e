#pragma once

#include <osg/Geometry>
#include <osg/MatrixTransform>

#include <functional>
#include <random>

/// What the workloads are built from, besides effects.
namespace workloads {

inline const osg::Vec4d skyColor(0.5, 0.63, 0.8, 1.0);

/// Uniform numbers that are the same in every run and with every standard library.
class Dice {
public:
    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(_generator()) / 4294967296.0;
    }

    /// A point on a square round the origin.
    osg::Vec2d onSquare(double width) { return {between(-width / 2, width / 2), between(-width / 2, width / 2)}; }

private:
    std::mt19937 _generator{1}; // NOLINT(cert-msc32-c,cert-msc51-cpp): every run is the same
};

/// A transform that has an update callback of its own, which takes its matrix from the simulation time.
osg::ref_ptr<osg::MatrixTransform> makeMover(std::function<osg::Matrixd(double time)> placeAt);

/// Drives anticlockwise round a circle, with +Y ahead. `phase` is its angle at time 0, in radians.
osg::ref_ptr<osg::MatrixTransform> makeCircler(const osg::Vec3d& center, double radius, double speed, double phase);

/// Light 0, as a sun that many degrees above the horizon in the south-west.
osg::ref_ptr<osg::Node> makeSun(double height = 20.0);

/// A square of lit ground round the origin, of two triangles for each cell.
class Terrain {
public:
    Terrain(int cells, double width, const std::function<double(double x, double y)>& heightAt);

    osg::Geometry* geometry() const { return _geometry; }

    /// The point on its triangles above that place.
    osg::Vec3d at(const osg::Vec2d& place) const;

private:
    int _cells;
    double _width;
    osg::ref_ptr<osg::Vec3Array> _vertices = new osg::Vec3Array;
    osg::ref_ptr<osg::Geometry> _geometry = new osg::Geometry;
};

} // namespace workloads
