#pragma once

#include "formula/HostNumber.h"

#include <osgParticleLesson/Module.h>

#include <osg/Vec3f>

namespace osgParticleLesson {

/// What falling rain or snow does to the air, everywhere below a ceiling.
struct Weather {
    float extinction = 0.0F; ///< Per metre.
    float ceiling = 1e9F;    ///< Metres above the sea.
    osg::Vec3f color;        ///< That of the distance, in white light.
};

/// What a Precipitation module says of the weather, for any parameters.
class Precipitation {
public:
    Precipitation(const Module& module, const std::vector<Parameter>& parameters);

    /// Per metre, at a rate in millimetres of water an hour.
    double extinctionAt(double rate) const;

    double rateFor(const ParameterValues& values) const { return _rate.at(values) * _intensity.at(values); }
    Weather weatherFor(const ParameterValues& values) const;

    bool isSnow() const { return _isSnow; }

private:
    bool _isSnow;
    HostNumber _rate, _intensity, _ceiling;
    osg::Vec3f _color;
};

} // namespace osgParticleLesson
