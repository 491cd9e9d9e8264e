#pragma once

#include <osgParticleLesson/Diagnostic.h>

#include <osg/Object>
#include <osg/Vec3d>
#include <osg/Vec3f>

#include <memory>
#include <optional>

namespace osgParticleLesson {

struct PlacedWind;

/// The wind at one height.
struct WindLayer {
    double height;       ///< Metres above the sea.
    osg::Vec3d velocity; ///< Metres a second: east, north and up.
};

/// Winds at the points of a grid. In its lists X changes fastest, then Y, then the level, and then the time.
struct WindGrid {
    /// Evenly spaced points. The step may be negative.
    struct Axis {
        double first = 0.0;     ///< The coordinate of the first point.
        double step = 1.0;      ///< From each point to the next.
        unsigned int count = 1; ///< How many points there are.
    };

    bool isGeographic = false; ///< Whether X is the longitude and Y the latitude, in degrees. If not, they are metres.
    Axis x;                    ///< Longitudes that go right round the globe join up.
    Axis y;                    ///< Towards the north.

    /// Metres above the sea, in any order: one for each level, or one for each velocity.
    std::vector<float> heights;

    /// Seconds, in rising order. With none, the wind is steady.
    std::vector<double> times;

    /// Metres a second: east, north and up. NaN marks a missing value, for which its neighbours stand in.
    std::vector<osg::Vec3f> velocities;
};

/// Wind that varies with height, place and time; see setWindField() and docs/wind.md. It is interpolated linearly, and
/// beyond its heights, its edges and its times the nearest value holds.
///
/// Change it between frames, or in the event or update traversal. To keep a frame from waiting for a large grid, make a
/// new field in another thread, and then give it to setWindField().
class OSGPARTICLELESSON_EXPORT WindField : public osg::Object {
public:
    /// The most velocities that a grid may have. Each takes 16 bytes.
    static constexpr std::size_t mostPoints = std::size_t{1} << 26U;

    /// Still air.
    WindField();

    /// It is still air if the data are refused. The error then goes to osg::notify.
    explicit WindField(const WindGrid& grid);
    explicit WindField(const std::vector<WindLayer>& layers); ///< @copydoc WindField(const WindGrid&)

    /// @copydoc WindField(const WindGrid&)
    explicit WindField(std::initializer_list<WindLayer> layers) : WindField(std::vector<WindLayer>(layers)) {}

    /// The copy shares the data, until either is changed.
    WindField(const WindField& other, const osg::CopyOp& copyop = osg::CopyOp::SHALLOW_COPY);

    /// @cond
    META_Object(osgParticleLesson, WindField);
    /// @endcond

    /// Makes it a profile by height. The layers may be in any order. After an error it is as it was.
    Diagnostics setLayers(const std::vector<WindLayer>& layers);
    std::vector<WindLayer> getLayers() const; ///< From the lowest up. There are none unless it is a steady profile.

    /// Makes it a grid. After an error it is as it was.
    Diagnostics setGrid(const WindGrid& grid);

    /// A grid that gives the same winds, with a height for each velocity.
    WindGrid getGrid() const;

    bool isGeographic() const; ///< As its grid's.

    /// Ties flat coordinates to the globe: their origin's longitude and latitude in degrees, and its height. That is
    /// the origin of a flat scene in a geographic grid, or of a local grid on a globe. Numbers out of range are
    /// ignored.
    void setOrigin(const osg::Vec3d& origin);
    std::optional<osg::Vec3d> getOrigin() const; ///< With none, it is a geographic grid's middle, or else zeros.

    /// The host's simulation time at the grid's time 0. One that is not finite is ignored.
    void setStartTime(double simulationTime);
    double getStartTime() const; ///< 0 by default.

    /// The velocity at the grid's own X and Y, at a height above the sea, and at the grid's own time.
    osg::Vec3d sample(const osg::Vec3d& place, double time = 0.0) const;

    /// Whether the grid has values of its own at that X and Y. A profile has them everywhere.
    bool covers(const osg::Vec3d& place) const;

protected:
    ~WindField() override;

private:
    friend struct PlacedWind;

    std::shared_ptr<const PlacedWind> _wind;
};

} // namespace osgParticleLesson
