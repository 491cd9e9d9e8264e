#include "model/Outliner.h"

#include "model/Registry.h"

#include <algorithm>

namespace osgParticleLesson {
namespace {

/// Files should get short numbers.
double withThreeDigits(double number) {
    if (number == 0.0) return 0.0;
    const double shift = 2.0 - std::floor(std::log10(std::abs(number)));
    const double scale = std::pow(10.0, std::abs(shift));
    return shift > 0.0 ? std::round(number * scale) / scale : std::round(number / scale) * scale;
}

/// The formula with its lead changed so that its typical value is `wanted`. A range keeps its proportions.
Scalar retuned(Scalar formula, const internal::ParameterLookup& parameter, double wanted) {
    if (std::abs(wanted - internal::typicalValueOf(formula, parameter)) < 1e-9) return formula;
    Scalar tuned = internal::leadOf(formula) ? formula : 1.0 * formula;
    Scalar& lead = *internal::leadOf(tuned);
    const Scalar own = lead;
    const auto valueWith = [&](double number) {
        lead = number;
        return internal::typicalValueOf(tuned, parameter);
    };
    const double gain = valueWith(1.0) - valueWith(0.0);
    if (gain == 0.0) return formula;
    const double before = internal::typicalValueOf(own, parameter);
    const double after = (wanted - valueWith(0.0)) / gain;
    const auto change = [&](double& number) {
        number = withThreeDigits(after * before > 0.0 ? number * after / before : number + after - before);
    };
    lead = own;
    change(lead.low);
    if (!lead.isConstant()) change(lead.high);
    for (osg::Vec2d& point : lead.points) change(point.y());
    return tuned;
}

} // namespace

Outliner::Outliner(const Module& module, const internal::ParameterLookup& parameter, double length)
    : reach(length), _module(module), _parameter(parameter) {
    center = vector("center");
    const char* const axisName = module.findProperty("normal") ? "normal" : "axis";
    if (osg::Vec3d own = vector(axisName); own.normalize() > 0.0) _turn.makeRotate(osg::Vec3d(osg::Z_AXIS), own);
    if (module.findProperty("center")) addPoint("center", {}, 1.0);
    addArrow(axisName);
}

double Outliner::number(const char* property, std::size_t component) const {
    const std::vector<Scalar>& numbers = _module.get(property).numbers;
    return component < numbers.size() ? internal::typicalValueOf(numbers[component], _parameter) : 0.0;
}

osg::Vec3d Outliner::vector(const char* property) const {
    return {number(property, 0), number(property, 1), number(property, 2)};
}

void Outliner::addPoint(const char* property, const osg::Vec3d& origin, double scale) {
    const auto valueAt = [value = _module.get(property), now = vector(property), parameter = _parameter, origin, scale,
                          grain = reach / 100.0](const osg::Vec3d& position) {
        Value changed = value;
        for (int axis = 0; axis < 3; ++axis)
            if (const double wanted = (position - origin)[axis] / scale; std::abs(wanted - now[axis]) * scale > grain)
                changed.numbers[axis] = retuned(value.numbers[axis], parameter, wanted);
        return changed;
    };
    outline.handles.push_back({property, origin + vector(property) * scale, valueAt});
}

void Outliner::addNumber(const char* property, std::size_t component, const osg::Vec3d& position,
                         const Measure& measure) {
    const auto valueAt = [value = _module.get(property), parameter = _parameter, component, measure,
                          &info = *_module.findProperty(property)](const osg::Vec3d& moved) {
        Value changed = value;
        changed.numbers[component] =
            retuned(value.numbers[component], parameter, std::clamp(measure(moved), info.minimum, info.maximum));
        return changed;
    };
    outline.handles.push_back({property, position, valueAt});
}

void Outliner::addLength(const char* property, std::size_t component, const osg::Vec3d& origin,
                         const osg::Vec3d& direction) {
    addNumber(property, component, origin + direction * number(property, component),
              [=](const osg::Vec3d& moved) { return (moved - origin) * direction / direction.length2(); });
}

void Outliner::addArrow(const char* property) {
    const double length = vector(property).length();
    if (length == 0.0) return;
    addPoint(property, center, reach / length);
    outline.lines.push_back({center, outline.handles.back().position});
}

void Outliner::addCircle(const std::function<osg::Vec3d(double x, double y)>& place) {
    std::vector<osg::Vec3d>& line = outline.lines.emplace_back();
    for (int corner = 0; corner <= 48; ++corner)
        line.push_back(place(std::cos(corner * osg::PI / 24.0), std::sin(corner * osg::PI / 24.0)));
}

void Outliner::addTube(double lowRadius, double low, double highRadius, double high) {
    addCircle([&](double x, double y) { return at(x * lowRadius, y * lowRadius, low); });
    addCircle([&](double x, double y) { return at(x * highRadius, y * highRadius, high); });
    for (const auto& [x, y] : {std::pair(1, 0), std::pair(0, 1), std::pair(-1, 0), std::pair(0, -1)})
        outline.lines.push_back({at(x * lowRadius, y * lowRadius, low), at(x * highRadius, y * highRadius, high)});
}

void Outliner::addBox(const osg::Vec3d& half) {
    const auto corner = [&](int bits) {
        return at((bits & 1) != 0 ? half.x() : -half.x(), (bits & 2) != 0 ? half.y() : -half.y(),
                  (bits & 4) != 0 ? half.z() : -half.z());
    };
    for (int bits = 0; bits < 8; ++bits)
        for (const int bit : {1, 2, 4})
            if ((bits & bit) == 0) outline.lines.push_back({corner(bits), corner(bits | bit)});
}

void Outliner::addSphere(double radius) {
    addCircle([&](double x, double y) { return at(x * radius, y * radius, 0.0); });
    addCircle([&](double x, double y) { return at(x * radius, 0.0, y * radius); });
    addCircle([&](double x, double y) { return at(0.0, x * radius, y * radius); });
}

internal::Outline internal::outlineOf(const Module& module, const ParameterLookup& parameter, double reach) {
    if (typeOf(module).stage == ModuleInfo::Stage::Render) return {};
    Outliner outliner(module, parameter, reach);
    if (typeOf(module).outline) typeOf(module).outline(outliner);
    return outliner.outline;
}

} // namespace osgParticleLesson
