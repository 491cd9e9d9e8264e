#include "formula/HostRate.h"

namespace osgParticleLesson {
namespace {

constexpr double sampledSeconds = 3600.0;
constexpr double repeatedSeconds = 1800.0;

Interval limitsOf(const PropertyInfo& info) { return {info.minimum, info.maximum}; }

} // namespace

HostRate::HostRate(const Configurable& module, const char* field, const std::vector<Parameter>& parameters)
    : HostRate(splitOffTime(module.get(field).numbers.at(0), {parameters}).value_or(TimeSplit()), {parameters},
               limitsOf(*module.findProperty(field))) {}

HostRate::HostRate(const TimeSplit& split, const FormulaScope& scope, const Interval& limits)
    : _linear(split.linear, scope, split.ofTime ? Interval::everything() : limits),
      _lastNonZero(_linear.range() == 0.0 ? 0.0 : std::numeric_limits<double>::infinity()) {
    if (!split.ofTime) return;
    const Scalar& ofTime = *split.ofTime;
    const bool isWhole = split.linear.source == Scalar::Source::Name;
    if (ofTime.source == Scalar::Source::Curve && ofTime.axis == Scalar::Axis::Time && !ofTime.isSmooth)
        trace(ofTime.points);
    else sample(Formula(ofTime, scope, isWhole ? limits : Interval(-limits.high, limits.high)));
    _range = _pieces[0].value;
    for (const Piece& each : _pieces) _range = hull(_range, each.value);

    const Scalar rest = substitute(split.linear, [&](const std::string& name) {
        return scope.inputOf(name) ? Scalar() : Scalar::parameter(name);
    });
    if (!_repeats && _pieces.back().value == 0.0 && Formula(rest, scope).range() == 0.0)
        _lastNonZero = _pieces.back().start;
}

void HostRate::addPiece(double start, double value, double slope) {
    if (!_pieces.empty() && slope == 0.0 && _pieces.back().slope == 0.0 && _pieces.back().value == value) return;
    _pieces.push_back({start, value, slope, _pieces.empty() ? 0.0 : areaUpTo(start)});
}

void HostRate::trace(const std::vector<osg::Vec2d>& points) {
    addPiece(std::min(points[0].x(), 0.0), points[0].y(), 0.0);
    for (std::size_t index = 0; index < points.size(); ++index) {
        const osg::Vec2d change = points[std::min(index + 1, points.size() - 1)] - points[index];
        addPiece(points[index].x(), points[index].y(), change.x() > 0.0 ? change.y() / change.x() : 0.0);
    }
}

/// Each cell takes the value at its middle, so a jump at a round time is exact.
void HostRate::sample(const Formula& ofTime) {
    const auto addCells = [&](int from, int to, int perSecond) {
        for (int cell = from * perSecond; cell < to * perSecond; ++cell)
            addPiece(static_cast<double>(cell) / perSecond, ofTime.evaluate({}, (cell + 0.5) / perSecond), 0.0);
    };
    constexpr int firstSeconds = 60;
    addCells(0, firstSeconds, 60);
    addCells(firstSeconds, static_cast<int>(sampledSeconds), 10);
    _repeats = _pieces.back().start > sampledSeconds - repeatedSeconds;
}

double HostRate::areaUpTo(double time) const {
    if (_repeats && time > sampledSeconds) {
        const double laps = std::ceil((time - sampledSeconds) / repeatedSeconds);
        return areaUpTo(std::min(time - laps * repeatedSeconds, sampledSeconds)) +
               laps * (areaUpTo(sampledSeconds) - areaUpTo(sampledSeconds - repeatedSeconds));
    }
    const Piece& piece =
        *std::prev(std::upper_bound(_pieces.begin() + 1, _pieces.end(), time,
                                    [](double moment, const Piece& each) { return moment < each.start; }));
    const double rest = time - piece.start;
    return piece.areaBefore + rest * (piece.value + piece.slope * rest / 2.0);
}

double HostRate::highest(const ParameterValues& values) const {
    const double atHighest = _linear.evaluate(values, _range.high);
    return _pieces.empty() ? atHighest : std::max(atHighest, _linear.evaluate(values, _range.low));
}

double HostRate::integral(double time, const ParameterValues& values) const {
    const double steady = _linear.evaluate(values);
    if (_pieces.empty()) return time * steady;
    return (areaUpTo(time) - areaUpTo(0.0)) * (_linear.evaluate(values, 1.0) - steady) + time * steady;
}

} // namespace osgParticleLesson
