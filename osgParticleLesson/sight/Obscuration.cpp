#include "sight/Obscuration.h"

#include <algorithm>
#include <cmath>

namespace osgParticleLesson {
namespace {

/// The part of a line that lies below a height, as shares of its length. The first may exceed the second.
std::pair<double, double> findPartBelow(double ceiling, const Globe* globe, osg::Vec3d from, osg::Vec3d to) {
    if (!isRound(globe)) {
        const double start = locate(globe, from).z();
        const double climb = locate(globe, to).z() - start;
        if (climb == 0.0) return {0.0, start < ceiling ? 1.0 : 0.0};
        const double crossing = (ceiling - start) / climb;
        return climb > 0.0 ? std::pair(0.0, crossing) : std::pair(crossing, 1.0);
    }

    // With Z stretched, the ceiling is a sphere.
    for (osg::Vec3d* const end : {&from, &to}) (*end = *end * globe->fromWorld).z() /= globe->flatness;
    const osg::Vec3d along = to - from;
    const double nearest = -(from * along) / along.length2();
    const double squaredHalf =
        (osg::square(globe->radius + ceiling) - (from + along * nearest).length2()) / along.length2();
    const double half = std::sqrt(std::max(squaredHalf, 0.0));
    return {nearest - half, nearest + half};
}

} // namespace

void Obscuration::start(double threshold) {
    constexpr double leastMeasured = 1e-3;
    _threshold = threshold > 0.0 ? std::min(threshold, 1.0) : 0.0;
    _least = _threshold > 0.0 ? std::min(leastMeasured, 0.5 * _threshold) : leastMeasured;
    _transmittance = _reach = 1.0;
    _particles.clear();
    _layers.clear();
    _sortedCount = 0;
}

void Obscuration::addWeather(const Weather& weather, const Globe* globe, const osg::Vec3d& from, const osg::Vec3d& to) {
    const auto [enters, leaves] = findPartBelow(weather.ceiling, globe, from, to);
    const Layer layer{std::max(enters, 0.0), std::min(leaves, 1.0), weather.extinction * (to - from).length()};
    if (!(layer.to > layer.from)) return;
    _transmittance *= std::exp(-layer.depth * (layer.to - layer.from));
    _layers.push_back(layer);
}

double Obscuration::throughLayers(double place) const {
    double depth = 0.0;
    for (const Layer& each : _layers) depth += each.depth * (std::clamp(place, each.from, each.to) - each.from);
    return depth > 0.0 ? std::exp(-depth) : 1.0;
}

double Obscuration::findReach() {
    if (_transmittance > _least) return 1.0;
    if (_threshold == 0.0) return 0.0;
    if (_reach == 1.0 || _particles.size() > _sortedCount) _reach = findCrossing().value_or(1.0);
    return _reach;
}

std::optional<double> Obscuration::findCrossing() {
    if (!(_transmittance < _threshold)) return std::nullopt;
    std::sort(_particles.begin(), _particles.end());
    _sortedCount = _particles.size();

    // `passed` is the share that gets through the particles up to `low`.
    double passed = 1.0;
    double low = 0.0;
    double high = 1.0;
    for (const auto& [place, share] : _particles) {
        const double before = passed * throughLayers(place);
        high = before < _threshold ? place : high;
        if (before < _threshold) break;
        if (before * share < _threshold) return place;
        passed *= share;
        low = place;
    }

    // It is crossed in the weather, between two particles.
    if (_layers.size() == 1)
        return std::clamp(_layers[0].from + std::log(passed / _threshold) / _layers[0].depth, low, high);
    constexpr int halvings = 32;
    for (int halving = 0; halving < halvings; ++halving)
        (passed * throughLayers(0.5 * (low + high)) < _threshold ? high : low) = 0.5 * (low + high);
    return high;
}

} // namespace osgParticleLesson
