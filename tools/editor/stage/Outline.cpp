#include "editor/stage/Outline.h"

#include "editor/Text.h"

#include <osg/Quat>

#include <algorithm>
#include <array>

namespace editor {
namespace {

/// The typical value of a scalar that may vary, which is `own` * `gain` + `offset`.
struct Usual {
    double value() const { return own * gain + offset; }

    double own;
    double gain;
    double offset;
};

/// Returns the scalar, changed so that its typical value is `wanted`. It keeps its parameters, and a range keeps its
/// proportions.
Scalar retuned(Scalar scalar, const Usual& usual, double wanted) {
    if (usual.gain == 0.0 || std::abs(wanted - usual.value()) < 1e-9) return scalar;
    const double own = (wanted - usual.offset) / usual.gain;
    const auto change = [&](double& number) {
        number = toDigits(own * usual.own > 0.0 ? number * own / usual.own : number + own - usual.own, 3);
    };
    change(scalar.low);
    if (scalar.source != Scalar::Source::Constant) change(scalar.high);
    for (osg::Vec2d& point : scalar.points) change(point.y());
    return scalar;
}

class OutlineMaker {
public:
    OutlineMaker(const Module& module, const std::function<double(const std::string&)>& parameter, double reach)
        : _module(module), _parameter(parameter), _reach(reach), _center(vector("center")) {
        const char* const axisName = has("normal") ? "normal" : "axis";
        if (osg::Vec3d axis = vector(axisName); axis.normalize() > 0.0) _turn.makeRotate(osg::Vec3d(osg::Z_AXIS), axis);
        if (has("center")) addPoint("center", {}, 1.0);
        addArrow(axisName);
        addBody();
    }

    Outline outline;

private:
    bool has(const char* property) const { return _module.findProperty(property); }
    bool is(const char* word) const { return _module.getType().find(word) != std::string::npos; }

    std::vector<Usual> usual(const char* property) const {
        std::vector<Usual> all;
        for (const Scalar& each : _module.get(property).numbers) {
            const double factor = each.factor.empty() ? 1.0 : _parameter(each.factor);
            const bool isCurve = each.source == Scalar::Source::Curve;
            all.push_back({isCurve                                   ? each.points[0].y()
                           : each.source == Scalar::Source::Constant ? each.low
                                                                     : 0.5 * (each.low + each.high),
                           each.scale * (each.divides && factor != 0.0 ? 1.0 / factor : factor),
                           each.offset.empty() || (isCurve && each.axis == Scalar::Axis::Parameter)
                               ? 0.0
                               : _parameter(each.offset)});
        }
        return all;
    }

    double number(const char* property) const { return has(property) ? usual(property).at(0).value() : 0.0; }

    osg::Vec3d vector(const char* property) const {
        const std::vector<Usual> all = usual(property);
        return all.size() == 3 ? osg::Vec3d(all[0].value(), all[1].value(), all[2].value()) : osg::Vec3d();
    }

    /// Converts a point to the node's coordinates from those of the module, whose Z is the module's axis.
    osg::Vec3d at(double x, double y, double z) const { return _center + _turn * osg::Vec3d(x, y, z); }

    /// Adds a handle for a vector property, at `origin` plus `scale` times the vector.
    void addPoint(const char* property, const osg::Vec3d& origin, double scale) {
        outline.handles.push_back({property, origin + vector(property) * scale,
                                   [value = _module.get(property), all = usual(property), origin, scale,
                                    grain = _reach / 100.0](const osg::Vec3d& position) {
                                       Value changed = value;
                                       for (int axis = 0; axis < 3; ++axis)
                                           if (const double wanted = (position - origin)[axis] / scale;
                                               std::abs(wanted - all[axis].value()) * scale > grain)
                                               changed.numbers[axis] = retuned(value.numbers[axis], all[axis], wanted);
                                       return changed;
                                   }});
    }

    /// Adds a handle for one number of a property. `measure` turns the handle's position into that number.
    void addNumber(const char* property, std::size_t component, const osg::Vec3d& position,
                   const std::function<double(const osg::Vec3d&)>& measure) {
        outline.handles.push_back({property, position,
                                   [value = _module.get(property), own = usual(property).at(component), component,
                                    measure, &info = *_module.findProperty(property)](const osg::Vec3d& moved) {
                                       Value changed = value;
                                       changed.numbers[component] =
                                           retuned(value.numbers[component], own,
                                                   std::clamp(measure(moved), info.minimum, info.maximum));
                                       return changed;
                                   }});
    }

    /// Adds a handle for a length, at `origin` plus the length times `direction`.
    void addLength(const char* property, std::size_t component, const osg::Vec3d& origin, const osg::Vec3d& direction) {
        addNumber(property, component, origin + direction * usual(property).at(component).value(),
                  [=](const osg::Vec3d& moved) { return (moved - origin) * direction / direction.length2(); });
    }

    void addArrow(const char* property) {
        const double length = vector(property).length();
        if (length == 0.0) return;
        addPoint(property, _center, _reach / length);
        outline.lines.push_back({_center, outline.handles.back().position});
    }

    void addCircle(const std::function<osg::Vec3d(double x, double y)>& place) {
        std::vector<osg::Vec3d>& line = outline.lines.emplace_back();
        for (int corner = 0; corner <= 48; ++corner)
            line.push_back(place(std::cos(corner * osg::PI / 24.0), std::sin(corner * osg::PI / 24.0)));
    }

    /// Adds two circles about the axis, and four lines between them.
    void addTube(double lowRadius, double low, double highRadius, double high) {
        addCircle([&](double x, double y) { return at(x * lowRadius, y * lowRadius, low); });
        addCircle([&](double x, double y) { return at(x * highRadius, y * highRadius, high); });
        for (const auto& [x, y] : {std::pair(1, 0), std::pair(0, 1), std::pair(-1, 0), std::pair(0, -1)})
            outline.lines.push_back({at(x * lowRadius, y * lowRadius, low), at(x * highRadius, y * highRadius, high)});
    }

    void addBox(const osg::Vec3d& half) {
        const auto corner = [&](int bits) {
            return at((bits & 1) != 0 ? half.x() : -half.x(), (bits & 2) != 0 ? half.y() : -half.y(),
                      (bits & 4) != 0 ? half.z() : -half.z());
        };
        for (int bits = 0; bits < 8; ++bits)
            for (const int bit : {1, 2, 4})
                if ((bits & bit) == 0) outline.lines.push_back({corner(bits), corner(bits | bit)});
    }

    void addSphere(double radius) {
        addCircle([&](double x, double y) { return at(x * radius, y * radius, 0.0); });
        addCircle([&](double x, double y) { return at(x * radius, 0.0, y * radius); });
        addCircle([&](double x, double y) { return at(0.0, x * radius, y * radius); });
    }

    void addBody() {
        const osg::Vec3d side = _turn * osg::Vec3d(osg::X_AXIS);
        const osg::Vec3d axis = _turn * osg::Vec3d(osg::Z_AXIS);
        const double radius = number("radius");
        const double height = number("height");

        if (has("radius")) addLength("radius", 0, is("Cone") ? at(0.0, 0.0, height) : _center, side);
        if (is("Box") && has("size")) {
            addBox(vector("size") / 2.0);
            for (std::size_t index = 0; index < 3; ++index)
                addLength("size", index, _center, std::array{osg::X_AXIS, osg::Y_AXIS, osg::Z_AXIS}[index] * 0.5F);
        } else if (is("Sphere")) {
            addSphere(radius);
        } else if (is("Attractor")) {
            addSphere(number("reach") < 1e6 ? number("reach") : 0.2 * _reach);
            if (number("reach") < 1e6) addLength("reach", 0, _center, side);
        } else if (is("ConeShape") || is("Cylinder")) {
            addTube(is("Cone") ? 0.0 : radius, is("Cone") ? 0.0 : -0.5 * height, radius,
                    is("Cone") ? height : 0.5 * height);
            addLength("height", 0, _center, is("Cone") ? axis : axis * -0.5);
        } else if (is("ConeVelocity")) {
            const double angle = osg::DegreesToRadians(number("angle"));
            addTube(0.0, 0.0, _reach * std::sin(angle), _reach * std::cos(angle));
            addNumber("angle", 0, at(_reach * std::sin(angle), 0.0, _reach * std::cos(angle)),
                      [=](const osg::Vec3d& moved) {
                          return osg::RadiansToDegrees(std::atan2(std::abs(moved * side), moved * axis));
                      });
        } else if (is("Ring")) {
            addTube(number("innerRadius"), 0.0, number("outerRadius"), 0.0);
            for (const char* property : {"innerRadius", "outerRadius"}) addLength(property, 0, _center, side);
        } else if (is("LineShape")) {
            outline.lines.push_back({vector("from"), vector("to")});
            for (const char* property : {"from", "to"}) addPoint(property, {}, 1.0);
        } else if (has("normal") || has("level")) {
            _center.z() += number("level");
            addBox({_reach, _reach, 0.0});
            if (has("level")) addLength("level", 0, {}, axis);
        } else if (has("axis") && has("center")) {
            addCircle([&, size = has("radius") ? radius : 0.5 * _reach](double x, double y) {
                return at(x * size, y * size, 0.0);
            });
        } else {
            for (const char* property : {"acceleration", "velocity", "direction"}) addArrow(property);
        }
    }

    const Module& _module;
    const std::function<double(const std::string&)>& _parameter;
    double _reach;
    osg::Vec3d _center;
    osg::Quat _turn;
};

} // namespace

Outline outlineOf(const Module& module, const std::function<double(const std::string&)>& parameter, double reach) {
    return module.getInfo()->stage == ModuleInfo::Stage::Render ? Outline()
                                                                : OutlineMaker(module, parameter, reach).outline;
}

} // namespace editor
