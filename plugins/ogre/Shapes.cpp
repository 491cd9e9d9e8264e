#include "ogre/System.h"

#include <osg/Quat>

#include <algorithm>
#include <array>
#include <cmath>

namespace osgParticleLesson::importers {

// Where an emitter's particles are born.

namespace {

using Frame = std::array<osg::Vec3d, 3>;

osg::Vec3d unit(osg::Vec3d vector) {
    vector.normalize();
    return vector;
}

/// Adds modules for one emitter's shape.
class Shaper {
public:
    Shaper(System& system, Stream& stream) : _system(system), _stream(stream), _fields(stream.source.fields) {
        const osg::Vec3d position = system.scaled(stream.pool.position + _fields.vector("position"));
        if (stream.origin == Stream::Origin::Own) _center = position;
    }

    /// Returns false for an unknown type of emitter.
    bool addByType(const std::string& type) {
        if (type == "point" || type == "slave") add("PointShape", {{"center", _center}});
        else if (type == "box") addBox();
        else if (isAmong(type, "ellipsoid cylinder ring hollowellipsoid")) addRound(type);
        else if (type == "circle") addCircle();
        else if (type == "spheresurface") addSphereSurface();
        else if (type == "line") addLine();
        else if (type == "position") addPositions();
        else if (type == "vertex" || type == "meshsurface") addMesh(type == "vertex");
        else return false;
        return true;
    }

private:
    void add(const std::string& type, const Settings& settings) {
        if (_stream.origin != Stream::Origin::Placed && settings != Settings{{"center", osg::Vec3d()}})
            _system.add(_stream, _stream.source, type, settings);
    }

    /// Maps a unit shape at the origin onto three axes, which are in the script's coordinates.
    void reshape(const Frame& frame) {
        add("Reshape", {{"x", _system.scaled(frame[0])},
                        {"y", _system.scaled(frame[1])},
                        {"z", _system.scaled(frame[2])},
                        {"center", _center}});
    }

    /// Returns the shape's three axes, whose lengths are half its width, height and depth.
    Frame halfAxes() {
        const double thin = _system.dialect == Dialect::Flat ? 1.0 : 100.0;
        const osg::Vec3d half =
            osg::Vec3d(_fields.number("width box_width", 100.0), _fields.number("height box_height", thin),
                       _fields.number("depth box_depth", thin)) /
            2.0;
        if (!_system.isOgre())
            return {osg::Vec3d(half.x(), 0, 0), osg::Vec3d(0, half.y(), 0), osg::Vec3d(0, 0, half.z())};
        const osg::Vec3d along = unit(_fields.vector("direction", {0, 0, 1}));
        osg::Vec3d up = std::abs(along.x()) > std::abs(along.z()) ? osg::Vec3d(-along.y(), along.x(), 0)
                                                                  : osg::Vec3d(0, -along.z(), along.y());
        if (const Statement* last = _fields.find("direction up"); last && last->keyword == "up")
            up = _fields.vector("up", up);
        up.normalize();
        return {(up ^ along) * half.x(), up * half.y(), along * half.z()};
    }

    void addBox() {
        const Frame frame = halfAxes();
        osg::Vec3d size;
        int slants = 0;
        for (const osg::Vec3d& axis : frame)
            for (int index = 0; index < 3; ++index) {
                const double part = std::abs(_system.scaled(axis)[index]);
                slants += part > 0.0 && (size[index] > 0.0 || part < _system.scaled(axis).length()) ? 1 : 0;
                size[index] += 2.0 * part;
            }
        if (slants == 0) return add("BoxShape", {{"center", _center}, {"size", size}});
        add("BoxShape", {{"size", osg::Vec3d(2, 2, 2)}});
        reshape(frame);
    }

    void addRound(const std::string& type) {
        if (type == "ellipsoid") add("SphereShape", {});
        if (type == "cylinder") add("CylinderShape", {{"height", 2.0}});
        if (type == "ring" || type == "hollowellipsoid") {
            const auto shell = [&](const char* keyword) { return between(_fields.number(keyword, 0.5), 1.0); };
            const bool isRing = type == "ring";
            add("PolarShape", {{"tilt", isRing ? Scalar(90.0) : between(0.0, 180.0)}, {"turn", between(0.0, 360.0)}});
            add("Reshape", {{"x", triple(shell("inner_width"), 0.0, 0.0)},
                            {"y", triple(0.0, shell("inner_height"), 0.0)},
                            {"z", triple(0.0, 0.0, isRing ? Scalar() : shell("inner_depth"))},
                            {"center", triple(0.0, 0.0, isRing ? between(-1.0, 1.0) : Scalar())}});
        }
        reshape(halfAxes());
    }

    void addCircle() {
        const double step = osg::RadiansToDegrees(_fields.number("step", 0.1));
        const double start = osg::RadiansToDegrees(_fields.number("circle_em_angle", 0.0));
        add("PolarShape", _fields.flag("emit_random", true) ? Settings{{"turn", between(0.0, 360.0)}}
                                                            : Settings{{"turn", start + step}, {"step", step}});
        osg::Quat turn;
        if (const osg::Vec3d normal = _fields.vector("normal"); normal.length2() > 0.0)
            turn.makeRotate(osg::Vec3d(0, 1, 0), normal);
        const double radius = _fields.number("radius", 100.0);
        reshape({turn * osg::Vec3d(radius, 0, 0), turn * osg::Vec3d(0, 0, radius), {}});
    }

    void addSphereSurface() {
        const double radius = _fields.number("radius", 10.0);
        add("SphereShape", {{"fill", "shell"}});
        reshape({osg::Vec3d(radius, 0, 0), osg::Vec3d(0, radius, 0), osg::Vec3d(0, 0, radius)});
    }

    void addLine() {
        const osg::Vec3d end = _fields.vector("end");
        const double deviation = _fields.number("max_deviation", 0.0);
        const double most = _fields.number("max_increment", 0.0);
        const double stride = _fields.number("min_increment", 0.0) + most / 2.0;
        const osg::Vec3d across = unit(end ^ (std::abs(unit(end).x()) < 0.9 ? osg::X_AXIS : osg::Y_AXIS));
        const Frame frame{across * deviation, unit(end ^ across) * deviation, end};
        if (most <= 0.0 || stride <= 0.0) {
            add("PolarShape", {{"radius", between(0.0, 1.0)},
                               {"turn", between(0.0, 360.0)},
                               {"center", triple(0.0, 0.0, between(0.0, 1.0))}});
            return reshape(frame);
        }
        constexpr double mostStrides = 10000.0;
        const int strides = static_cast<int>(std::clamp(std::ceil(end.length() / stride), 1.0, mostStrides));
        std::vector<osg::Vec3d> points;
        for (int index = 0; index <= strides; ++index)
            points.emplace_back(0.0, 0.0, static_cast<double>(index) / strides);
        add("VertexShape", {{"mesh", verticesOf(points).get()}, {"pick", "cycle"}});
        add("Reshape", {{"center", triple(between(-0.7, 0.7), between(-0.7, 0.7), 0.0)}});
        reshape(frame);
        _fields.warn(_fields.find("max_increment"), "is approximated: the emitter walks in equal strides");
    }

    static osg::ref_ptr<osg::Geometry> verticesOf(const std::vector<osg::Vec3d>& points) {
        osg::ref_ptr geometry = new osg::Geometry;
        geometry->setVertexArray(new osg::Vec3Array(points.begin(), points.end()));
        return geometry;
    }

    void addPositions() {
        std::vector<osg::Vec3d> points;
        for (const Statement* point : _fields.all("add_position"))
            if (const std::vector<double> at = _fields.numbersOf(point, 3, 3); !at.empty())
                points.push_back(_system.scaled({at[0], at[1], at[2]}));
        if (points.empty()) points.emplace_back();
        add("VertexShape", {{"mesh", verticesOf(points).get()},
                            {"center", _center},
                            {"pick", _fields.flag("random_position", true) ? "random" : "cycle"}});
    }

    void addMesh(bool atVertices) {
        const osg::Vec3d scale = _fields.vector("mesh_surface_scale", {1, 1, 1});
        add(atVertices ? "VertexShape" : "MeshShape", {{"mesh", findMesh(_system, _fields)}});
        reshape({osg::Vec3d(scale.x(), 0, 0), osg::Vec3d(0, scale.y(), 0), osg::Vec3d(0, 0, scale.z())});
        _fields.skip("number_of_segments number_of_iterations step vertex_em_step vertex_em_segments "
                     "vertex_em_iterations mesh_surface_distribution",
                     "is skipped: births are spread evenly at random");
    }

    System& _system;
    Stream& _stream;
    Fields& _fields;
    osg::Vec3d _center;
};

} // namespace

void addShape(System& system, Stream& stream) {
    if (Shaper(system, stream).addByType(stream.source.type)) return;
    stream.source.fields.abandon("is an unknown type of emitter, and is skipped");
    stream.source.type = "unknown";
}

} // namespace osgParticleLesson::importers
