#pragma once

#include <osgParticleLesson/WindField.h>

#include <osg/Vec2d>

#include <array>
#include <map>
#include <stdexcept>

/// Reads weather services' files as a WindField. docs/wind.md says what is read, and what is refused.
namespace osgParticleLesson::forecasts {

/// Ends a read, with the cause.
struct Refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Throws if a field would have more points than a WindField takes.
void checkPointCount(double points);

inline constexpr double standardGravity = 9.80665;

/// Where a file's points are, row by row.
struct Lattice {
    /// Whether the other has the same points, but for rounding.
    bool matches(const Lattice& other) const;

    std::size_t columns = 0;
    std::size_t rows = 0;
    bool isGeographic = true;
    std::vector<osg::Vec2d> places; ///< Longitudes and latitudes in degrees, or else X and Y in metres.
    bool isXReversed = false;       ///< Whether a row runs against the grid's own X axis.
};

/// A value for each point of the lattice. NaN marks a missing one.
using Plane = std::vector<float>;

/// What a file says, in its own terms.
struct Forecast {
    /// Velocities are in metres a second, and heights in metres above the sea. `Omega` is in pascals a second.
    enum Quantity { U, V, W, Omega, Height, QuantityCount };

    /// A level's value is in hectopascals, in metres, or a model's own number.
    enum class Vertical { AboveGround, AboveSea, Pressure, Model };
    using Level = std::pair<Vertical, double>;
    using Planes = std::array<Plane, QuantityCount>;

    /// The time is in seconds from any epoch. A plane that differs from an earlier one in its place is refused.
    void add(double time, const Level& level, Quantity quantity, Plane plane);

    /// All the winds of a file must agree in whether they lie along the grid's axes, or along east and north.
    void noteWindAxes(bool followGrid);

    Lattice lattice;
    std::optional<bool> windsFollowGrid;
    std::map<double, std::map<Level, Planes>> slices;
    Plane ground;                      ///< The model's own terrain, if the file has it.
    std::vector<std::string> contents; ///< The names of all that it holds, for a message.
    std::vector<std::string> warnings;

private:
    std::size_t _points = 0;
};

/// These throw Refusal. Only one thread at a time may call the first two.
Forecast readGrib(const std::string& path);
Forecast readNetcdf(const std::string& path);

/// Gives each wind its height, and turns it to east and north. It uses up the planes, and may add warnings.
WindGrid assemble(Forecast& forecast);

} // namespace osgParticleLesson::forecasts
