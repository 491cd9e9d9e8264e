#pragma once

#include <osgParticleLesson/internal/RealTime.h>

#include <osg/Stats>
#include <osg/View>

/// What the library adds to a viewer's statistics, once showStatistics() has asked for that.
namespace osgParticleLesson::statistics {

enum class Measure { Particles, DrawCalls, Seconds };

/// The name of a measure's attribute in osg::Stats.
const std::string& nameOf(Measure measure);

void startCollecting(osg::Stats& viewerStats);

/// False while no viewer collects, so that there is no need to look for one.
bool areCollectedAnywhere();

/// One frame of one viewer's statistics, or nothing. Any number of threads may add to it.
class Sink {
public:
    Sink() = default;

    /// The sink is inactive unless the view belongs to a viewer that collects.
    Sink(osg::View* view, const osg::FrameStamp* stamp);

    void add(Measure measure, double amount) const;

    explicit operator bool() const { return _stats.valid(); }

private:
    osg::ref_ptr<osg::Stats> _stats;
    unsigned int _frameNumber = 0;
};

/// Adds the time from its construction to its destruction to a sink.
class Timer {
public:
    explicit Timer(const Sink& sink) : _sink(sink), _start(sink ? internal::realTime() : 0.0) {}
    Timer(const Timer&) = delete;
    Timer& operator=(const Timer&) = delete;
    ~Timer() {
        if (_sink) _sink.add(Measure::Seconds, internal::realTime() - _start);
    }

private:
    const Sink& _sink;
    double _start;
};

} // namespace osgParticleLesson::statistics
