#pragma once

#include "common/Building.h"
#include "script/Fields.h"

#include <functional>

namespace osgParticleLesson::importers {

/// A Particle Universe attribute that may be random, a curve or a wave.
class Dynamic {
public:
    Dynamic(Fields& fields, std::string_view keywords, double otherwise, Report& report);

    bool isGiven() const { return _statement != nullptr; }
    bool isFixed() const { return _fixed.isConstant() && !_function; }
    bool isRandom() const { return !_fixed.isConstant(); }
    /// Seconds, for a wave; otherwise 0.
    double period() const { return _period; }

    /// For a value that is drawn at each birth, or follows the effect's time.
    Scalar atBirth() const;
    /// For one that is drawn anew at each step, and so acts as its mean.
    Scalar overTime() const;
    Scalar overLife() const;
    /// What gives this rate's sum since birth, when it is multiplied by the age.
    Scalar meanSinceBirth() const;
    /// One swing of a wave, over time.
    Scalar onePeriod() const { return sample(Scalar::Axis::Time, _period, _function); }

private:
    void readCurve(Fields& fields, bool isSpline);
    void readWave(Fields& fields);
    Scalar sample(Scalar::Axis axis, double span, const std::function<double(double)>& function) const;

    Fields* _fields;
    const Statement* _statement;
    Scalar _fixed;
    std::function<double(double)> _function;
    std::vector<double> _corners; ///< Empty unless it is straight between them.
    double _span = 0.0;
    double _period = 0.0;
};

/// Straight between points in rising order, level after the last, and going on straight before the first.
double alongLine(const std::vector<osg::Vec2d>& points, double position);
/// A Catmull-Rom curve through evenly spaced values, at a share of the way from 0 to 1.
double alongSpline(const std::vector<double>& values, double share);

} // namespace osgParticleLesson::importers
