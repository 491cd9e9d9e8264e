#include "kernel/Weather.h"

#include <osg/Math>

#include <cmath>

namespace osgParticleLesson {

Precipitation::Precipitation(const Module& module, const std::vector<Parameter>& parameters)
    : _isSnow(module.get("kind").text == "snow"), _rate(module, "rate", parameters),
      _intensity(module, "intensity", parameters), _ceiling(module, "ceiling", parameters),
      _color(module.get("haze").toVector()) {}

/// docs/weather.md cites these relations.
double Precipitation::extinctionAt(double rate) const {
    if (!(rate > 0.0)) return 0.0;

    // Snow falls at about 1 m/s, so each mm/h is 1/3.6 of a gram in a cubic metre.
    if (_isSnow) return 10.4e-3 * std::pow(rate / 3.6, 0.78);

    // Each drop takes twice its cross-section out of a beam. Diameters are in millimetres.
    constexpr double dropsPerCubicMetreAndMillimetre = 8000.0;
    const double slope = 4.1 * std::pow(rate, -0.21);
    return 1e-6 * osg::PI * dropsPerCubicMetreAndMillimetre / (slope * slope * slope);
}

Weather Precipitation::weatherFor(const ParameterValues& values) const {
    return {static_cast<float>(extinctionAt(rateFor(values))), static_cast<float>(_ceiling.at(values)), _color};
}

} // namespace osgParticleLesson
