#pragma once

#include "kernel/Conditions.h"
#include "kernel/Weather.h"

#include <optional>
#include <vector>

namespace osgParticleLesson {

/// Gathers what dims one line of sight, in any order. Places on the line are shares of its length.
class Obscuration {
public:
    /// Starts a line. With a `threshold` of 0, no range is wanted.
    void start(double threshold);

    void addParticle(float place, float opacity) {
        _transmittance *= 1.0F - opacity;
        if (_threshold > 0.0) _particles.emplace_back(place, 1.0F - opacity);
    }

    /// The line's ends are in the world.
    void addWeather(const Weather& weather, const Globe* globe, const osg::Vec3d& from, const osg::Vec3d& to);

    /// The place beyond which no more can change the results. It is 0 once they are settled.
    double findReach();

    /// One that is too small to measure is 0.
    double transmittance() const { return _transmittance > _least ? _transmittance : 0.0; }

    /// The first place at which the transmittance is below the threshold.
    std::optional<double> findCrossing();

private:
    struct Layer {
        double from, to;
        double depth; ///< The optical depth that the whole line would have in it.
    };

    double throughLayers(double place) const;

    double _threshold = 0.0;
    double _least = 0.0;
    double _transmittance = 1.0;
    std::vector<std::pair<float, float>> _particles; ///< Their places and their transmittances.
    std::vector<Layer> _layers;
    std::size_t _sortedCount = 0;
    double _reach = 1.0;
};

} // namespace osgParticleLesson
