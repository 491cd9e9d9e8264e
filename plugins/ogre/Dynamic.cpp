#include "ogre/Dynamic.h"

#include <algorithm>
#include <cmath>

namespace osgParticleLesson::importers {

double alongLine(const std::vector<osg::Vec2d>& points, double position) {
    if (points.size() == 1 || position >= points.back().x()) return points.back().y();
    const auto to = std::upper_bound(points.begin() + 1, points.end(), position,
                                     [](double x, const osg::Vec2d& point) { return x < point.x(); });
    const osg::Vec2d change = *to - to[-1];
    return to[-1].y() + (change.x() > 0.0 ? change.y() * (position - to[-1].x()) / change.x() : 0.0);
}

double alongSpline(const std::vector<double>& values, double share) {
    const int last = static_cast<int>(values.size()) - 1;
    const double place = std::clamp(share, 0.0, 1.0) * last;
    const int first = std::min(static_cast<int>(place), std::max(last - 1, 0));
    const auto at = [&](int offset) { return values[std::clamp(first + offset, 0, last)]; };
    const double t = place - first;
    const double startSlope = (at(1) - at(-1)) / 2.0;
    const double endSlope = (at(2) - at(0)) / 2.0;
    return at(0) + (at(1) - at(0)) * t * t * (3.0 - 2.0 * t) + t * (1.0 - t) * (startSlope * (1.0 - t) - endSlope * t);
}

Dynamic::Dynamic(Fields& fields, std::string_view keywords, double otherwise, Report& report)
    : _fields(&fields), _statement(fields.find(keywords)), _fixed(otherwise) {
    if (!_statement || !_statement->isBlock) {
        _fixed = fields.number(keywords, otherwise);
        return;
    }
    Fields inner(*_statement, report);
    const std::string kind = _statement->value(0);
    if (kind == "dyn_random") _fixed = between(inner.number("min", 0.0), inner.number("max", 0.0));
    else if (kind == "dyn_curved_linear" || kind == "dyn_curved_spline") readCurve(inner, kind == "dyn_curved_spline");
    else if (kind == "dyn_oscillate") readWave(inner);
    else inner.abandon("is skipped; allowed: dyn_random, dyn_curved_linear, dyn_curved_spline or dyn_oscillate");
    inner.finish();
}

void Dynamic::readCurve(Fields& fields, bool isSpline) {
    std::vector<osg::Vec2d> points;
    for (const Statement* point : fields.all("control_point"))
        if (const std::vector<double> numbers = fields.numbersOf(point, 2, 2); !numbers.empty())
            points.emplace_back(numbers[0], numbers[1]);
    if (points.empty()) return fields.warn(nullptr, "is skipped, because it has no control_point");
    std::stable_sort(points.begin(), points.end(),
                     [](const osg::Vec2d& left, const osg::Vec2d& right) { return left.x() < right.x(); });
    std::vector<double> values;
    for (const osg::Vec2d& point : points) {
        values.push_back(point.y());
        if (!isSpline) _corners.push_back(point.x());
    }
    _span = std::max(points.back().x() - (isSpline ? points.front().x() : 0.0), 1e-9);
    if (isSpline) _function = [values, span = _span](double x) { return alongSpline(values, x / span); };
    else _function = [points](double x) { return alongLine(points, x); };
}

void Dynamic::readWave(Fields& fields) {
    const double base = fields.number("oscillate_base", 0.0);
    const double amplitude = fields.number("oscillate_amplitude", 1.0);
    const double phase = fields.number("oscillate_phase", 0.0);
    const double frequency = fields.number("oscillate_frequency", 1.0);
    const bool isSquare = fields.choice("oscillate_type", "sine square") == "square";
    _function = [=](double x) {
        const double sine = std::sin(phase + 2.0 * osg::PI * frequency * x);
        return base + amplitude * (isSquare ? std::copysign(1.0, sine) : sine);
    };
    _period = std::abs(frequency) > 1e-9 ? 1.0 / std::abs(frequency) : 0.0;
    _span = _period > 0.0 ? 7.0 * _period : 1.0;
}

Scalar Dynamic::sample(Scalar::Axis axis, double span, const std::function<double(double)>& function) const {
    constexpr int smoothSteps = 32;
    std::vector<osg::Vec2d> points{{0.0, function(0.0)}};
    const bool keepsCorners = &function == &_function && !_corners.empty() && _corners.size() < Scalar::mostPoints - 1;
    const int steps = keepsCorners ? 1 : _period > 0.0 ? static_cast<int>(Scalar::mostPoints) - 1 : smoothSteps;
    for (const double corner : _corners)
        if (keepsCorners && corner > 0.0 && corner < span) points.emplace_back(corner, function(corner));
    for (int step = 1; step <= steps; ++step) points.emplace_back(span * step / steps, function(span * step / steps));
    return curveOf(axis, std::move(points));
}

Scalar Dynamic::atBirth() const {
    if (_period > 0.0) _fields->warn(_statement, "is approximated: it swings seven times, and then holds its value");
    return _function ? sample(Scalar::Axis::Time, _span, _function) : _fixed;
}

Scalar Dynamic::overTime() const { return _function ? atBirth() : meanOf(_fixed); }

Scalar Dynamic::overLife() const { return _function ? sample(Scalar::Axis::Life, 1.0, _function) : meanOf(_fixed); }

Scalar Dynamic::meanSinceBirth() const {
    if (!_function) return meanOf(_fixed);
    return sample(Scalar::Axis::Life, 1.0, [&](double end) {
        constexpr int parts = 128;
        double sum = 0.0;
        for (int part = 0; part < parts; ++part) sum += _function(end * (part + 0.5) / parts);
        return sum / parts;
    });
}

} // namespace osgParticleLesson::importers
