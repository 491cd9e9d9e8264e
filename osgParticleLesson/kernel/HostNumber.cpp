#include "kernel/HostNumber.h"

#include "base/Text.h"
#include "model/Notation.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace osgParticleLesson {

HostNumber::HostNumber(const Value& value, const std::vector<Parameter>& parameters)
    : _scalar(value.numbers.at(0)), _factor(indexOfName(parameters, _scalar.factor)),
      _offset(indexOfName(parameters, _scalar.offset)) {
    if (isOverParameter(_scalar)) _response = std::exchange(_scalar.points, {{0.0, 1.0}});
    else if (_scalar.source == Scalar::Source::Constant) _scalar.points = {{0.0, _scalar.low}};
    else if (_scalar.source != Scalar::Source::Curve) _scalar.points = {{0.0, _scalar.low}, {0.0, _scalar.high}};
}

double HostNumber::multiplier(const ParameterValues& values) const {
    double scale = _response.empty() ? 1.0 : _response[0].y();
    for (std::size_t index = 1; index < _response.size(); ++index) {
        const osg::Vec2d change = _response[index] - _response[index - 1];
        scale += change.y() *
                 std::clamp((values[_offset] - _response[index - 1].x()) / std::max(change.x(), 1e-6), 0.0, 1.0);
    }
    scale *= _scalar.scale;
    if (_factor < 0) return scale;
    return _scalar.divides ? scale / values[_factor] : scale * values[_factor];
}

double HostNumber::highest(const ParameterValues& values) const {
    const double factor = multiplier(values);
    double most = _scalar.points[0].y() * factor;
    for (const osg::Vec2d& point : _scalar.points) most = std::max(most, point.y() * factor);
    return most + offset(values);
}

double HostNumber::lastNonZero() const {
    const std::vector<osg::Vec2d>& points = _scalar.points;
    if (_offset >= 0 || points.back().y() != 0.0) return std::numeric_limits<double>::infinity();
    std::size_t last = points.size() - 1;
    while (last > 0 && points[last - 1].y() == 0.0) --last;
    return last == 0 ? 0.0 : points[last].x();
}

/// The area under the curve from its first point to `time`.
double HostNumber::areaUpTo(double time) const {
    const std::vector<osg::Vec2d>& points = _scalar.points;
    double area = 0.0;
    std::size_t last = 0;
    for (; last + 1 < points.size() && points[last + 1].x() <= time; ++last)
        area += (points[last + 1].x() - points[last].x()) * (points[last].y() + points[last + 1].y()) / 2.0;
    const double rest = time - points[last].x();
    if (last + 1 == points.size() || rest <= 0.0) return area + rest * points[last].y();
    const osg::Vec2d change = points[last + 1] - points[last];
    return area + rest * (points[last].y() + change.y() * rest / change.x() / 2.0);
}

double HostNumber::integral(double time, const ParameterValues& values) const {
    return (areaUpTo(time) - areaUpTo(0.0)) * multiplier(values) + time * offset(values);
}

} // namespace osgParticleLesson
