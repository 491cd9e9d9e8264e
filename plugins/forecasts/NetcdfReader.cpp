// Finds the winds of a NetCDF file, and their coordinates, by the CF conventions.

#include "forecasts/NetcdfFile.h"

#include <osgParticleLesson/internal/Plugins.h>

#include <osgDB/FileNameUtils>

#include <algorithm>
#include <sstream>

namespace osgParticleLesson::forecasts {
namespace {

using Variable = NetcdfFile::Variable;
using Units = std::map<std::string, double>;

/// Units are looked up in lower case, and without their spaces and their signs for products and powers.
std::optional<double> scaleIn(const Units& known, const std::string& units) {
    std::string key;
    for (const char letter : units)
        if (std::string_view(" *^._").find(letter) == std::string_view::npos)
            key += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    const auto found = known.find(key);
    return found == known.end() ? std::nullopt : std::optional(found->second);
}

constexpr double knot = 1852.0 / 3600.0;
const Units speedUnits{{"ms-1", 1.0},          {"m/s", 1.0},          {"m/sec", 1.0},        {"meters/second", 1.0},
                       {"metersecond-1", 1.0}, {"cms-1", 0.01},       {"cm/s", 0.01},        {"kmh-1", 1.0 / 3.6},
                       {"km/h", 1.0 / 3.6},    {"knots", knot},       {"knot", knot},        {"kt", knot},
                       {"kts", knot},          {"meter/second", 1.0}, {"metre/second", 1.0}, {"meterspersecond", 1.0},
                       {"msec-1", 1.0}};
const Units omegaUnits{{"pas-1", 1.0}, {"pa/s", 1.0}, {"pascal/s", 1.0}};
const Units lengthUnits{{"m", 1.0},
                        {"meter", 1.0},
                        {"meters", 1.0},
                        {"metre", 1.0},
                        {"metres", 1.0},
                        {"gpm", 1.0},
                        {"km", 1000.0},
                        {"ft", 0.3048},
                        {"m2s-2", 1.0 / standardGravity},
                        {"m2/s2", 1.0 / standardGravity}};
const Units pressureUnits{{"pa", 0.01},       {"hpa", 1.0},  {"millibar", 1.0},
                          {"millibars", 1.0}, {"mbar", 1.0}, {"mb", 1.0}};
const Units timeUnits{{"seconds", 1.0},  {"second", 1.0},  {"s", 1.0},        {"minutes", 60.0}, {"minute", 60.0},
                      {"hours", 3600.0}, {"hour", 3600.0}, {"days", 86400.0}, {"day", 86400.0}};
const Units eastUnits{{"degreeseast", 1.0}, {"degreeeast", 1.0}, {"degreese", 1.0}, {"degreee", 1.0}};
const Units northUnits{{"degreesnorth", 1.0}, {"degreenorth", 1.0}, {"degreesn", 1.0}, {"degreen", 1.0}};

double scaleOf(const Variable& variable, const Units& known) {
    if (const std::optional<double> scale = scaleIn(known, variable.text("units"))) return *scale;
    throw Refusal("its " + internal::cite(variable.name) + " has the units " + internal::cite(variable.text("units")) +
                  ", which are not known for it");
}

/// What a variable holds.
struct Role {
    Forecast::Quantity quantity;
    std::optional<bool> followsGrid{}; ///< It is unset if only the variable's name tells what it is.
    bool isGround = false;
    double aboveGround = 10.0; ///< For one that has no vertical coordinate.
};

/// Reanalyses and THREDDS leave the standard name out of some variables, whose own names are then the usual ones.
std::optional<Role> roleOf(const Variable& variable) {
    static const std::map<std::string, Role> standard{{"eastward_wind", {Forecast::U, false}},
                                                      {"northward_wind", {Forecast::V, false}},
                                                      {"x_wind", {Forecast::U, true}},
                                                      {"y_wind", {Forecast::V, true}},
                                                      {"grid_eastward_wind", {Forecast::U, true}},
                                                      {"grid_northward_wind", {Forecast::V, true}},
                                                      {"upward_air_velocity", {Forecast::W}},
                                                      {"lagrangian_tendency_of_air_pressure", {Forecast::Omega}},
                                                      {"geopotential_height", {Forecast::Height}},
                                                      {"geopotential", {Forecast::Height}},
                                                      {"altitude", {Forecast::Height}},
                                                      {"surface_altitude", {Forecast::Height, {}, true}},
                                                      {"surface_geopotential", {Forecast::Height, {}, true}}};
    static const std::map<std::string, Role> usual{{"u", {Forecast::U}},
                                                   {"v", {Forecast::V}},
                                                   {"uwnd", {Forecast::U}},
                                                   {"vwnd", {Forecast::V}},
                                                   {"u10", {Forecast::U}},
                                                   {"v10", {Forecast::V}},
                                                   {"u100", {Forecast::U, {}, false, 100.0}},
                                                   {"v100", {Forecast::V, {}, false, 100.0}},
                                                   {"hgt", {Forecast::Height}},
                                                   {"u-component_of_wind_isobaric", {Forecast::U}},
                                                   {"v-component_of_wind_isobaric", {Forecast::V}},
                                                   {"u-component_of_wind_height_above_ground", {Forecast::U}},
                                                   {"v-component_of_wind_height_above_ground", {Forecast::V}},
                                                   {"Geopotential_height_isobaric", {Forecast::Height}},
                                                   {"Geopotential_height_surface", {Forecast::Height, {}, true}}};
    const std::string name = variable.text("standard_name");
    const auto byStandard = standard.find(name);
    const auto byName = usual.find(variable.name);
    if (variable.shape.size() < 2) return std::nullopt;
    if (byStandard == standard.end())
        return byName != usual.end() && (name.empty() || name == "unknown") ? std::optional(byName->second)
                                                                            : std::nullopt;
    Role role = byStandard->second;
    if (byName != usual.end()) role.aboveGround = byName->second.aboveGround;
    return role;
}

/// The coordinates of one variable.
class Frame {
public:
    Frame(const NetcdfFile& file, const Variable& variable) : _variable(variable) {
        for (const int dimension : variable.dimensions) note(file.find(file.nameOfDimension(dimension)));
        std::istringstream names(variable.text("coordinates"));
        for (std::string name; names >> name;) note(file.find(name));

        // A file may leave out the attribute that names its two-dimensional coordinates.
        for (const Variable& each : file.variables())
            if (each.shape.size() == 2 && (!_longitude || !_latitude)) note(&each);
        findHorizontal();
        for (std::size_t index = 0; index < variable.shape.size(); ++index) {
            if (index == _x || index == _y || index == placeOf(_time) || index == placeOf(_vertical) ||
                variable.shape[index] == 1)
                continue;
            throw Refusal("its " + internal::cite(variable.name) + " has " + std::to_string(variable.shape[index]) +
                          " values along " + internal::cite(file.nameOfDimension(variable.dimensions[index])) +
                          ", which is not a time or a level; keep one of them");
        }
    }

    bool hasLevels() const { return _vertical != nullptr; }
    bool isProjected() const { return _longitude && _longitude->shape.size() == 2; }

    Lattice lattice() const {
        Lattice lattice{_variable.shape[_x], _variable.shape[_y], _longitude != nullptr, {}, false};
        if (!(static_cast<double>(lattice.columns) * static_cast<double>(lattice.rows) <= WindField::mostPoints) ||
            lattice.columns * lattice.rows == 0)
            throw Refusal("its grid has no points, or more than " + std::to_string(WindField::mostPoints));
        const std::vector<double> xs = (_longitude ? _longitude : _alongX)->readAll();
        const std::vector<double> ys = (_longitude ? _latitude : _alongY)->readAll();
        const osg::Vec2d scale = _longitude
                                     ? osg::Vec2d(1.0, 1.0)
                                     : osg::Vec2d(scaleOf(*_alongX, lengthUnits), scaleOf(*_alongY, lengthUnits));
        const bool isTransposed = isProjected() && _longitude->dimensions[0] == _variable.dimensions[_x];
        for (std::size_t row = 0; row < lattice.rows; ++row)
            for (std::size_t column = 0; column < lattice.columns; ++column) {
                const std::size_t both = isTransposed ? column * lattice.rows + row : row * lattice.columns + column;
                lattice.places.emplace_back(xs[isProjected() ? both : column] * scale.x(),
                                            ys[isProjected() ? both : row] * scale.y());
            }
        if (const std::vector<double> own = _alongX ? _alongX->readAll() : std::vector<double>(); own.size() > 1)
            lattice.isXReversed = own[1] < own[0];
        return lattice;
    }

    /// In seconds.
    std::vector<double> times() const {
        if (placeOf(_time) == nowhere) return {0.0};
        std::vector<double> times = _time->readAll();
        const std::string units = _time->text("units");
        const std::optional<double> scale = scaleIn(timeUnits, units.substr(0, units.find(' ')));
        if (!scale && times.size() > 1)
            throw Refusal("its times have the units " + internal::cite(units) + ", which are not known");
        for (double& time : times) time *= scale.value_or(1.0);
        return times;
    }

    /// The date from which its times count, as the file writes it. It is empty if there are none.
    std::string epoch() const {
        const std::string units = hasTimes() ? _time->text("units") : "";
        const std::size_t since = units.find(" since ");
        return since == std::string::npos ? "" : units.substr(since + 7);
    }

    bool hasTimes() const { return placeOf(_time) != nowhere; }

    std::vector<Forecast::Level> levels(const Role& role) const {
        using Vertical = Forecast::Vertical;
        if (!_vertical) return {{Vertical::AboveGround, role.aboveGround}};
        const std::string name = _vertical->text("standard_name");
        const std::optional<double> pressure = scaleIn(pressureUnits, _vertical->text("units"));
        const std::optional<double> length = scaleIn(lengthUnits, _vertical->text("units"));
        const std::string title = osgDB::convertToLowerCase(_vertical->text("long_name"));
        const auto mentions = [&](const char* word) { return title.find(word) != std::string::npos; };
        const bool seemsAltitude =
            !mentions("ground") &&
            (_vertical->name.rfind("alt", 0) == 0 || mentions("altitude") || mentions("sea level") || mentions("msl"));
        const bool isAltitude = name == "altitude" || name == "height_above_mean_sea_level" ||
                                name == "geopotential_height" || (name.empty() && seemsAltitude);
        const bool isHeight = name == "height" || (name.empty() && _vertical->text("positive") != "down");
        const Vertical kind = pressure               ? Vertical::Pressure
                              : length && isAltitude ? Vertical::AboveSea
                              : length && isHeight   ? Vertical::AboveGround
                                                     : Vertical::Model;
        std::vector<Forecast::Level> levels;
        for (const double value : _vertical->readAll())
            levels.emplace_back(kind, value * pressure.value_or(length.value_or(1.0)));
        return levels;
    }

    Plane plane(std::size_t time, std::size_t level, double scale) const {
        std::vector<std::size_t> starts(_variable.shape.size());
        std::vector<std::size_t> counts(starts.size(), 1);
        if (placeOf(_time) != nowhere) starts[placeOf(_time)] = time;
        if (placeOf(_vertical) != nowhere) starts[placeOf(_vertical)] = level;
        const std::size_t columns = counts[_x] = _variable.shape[_x];
        const std::size_t rows = counts[_y] = _variable.shape[_y];
        const std::vector<double> values = _variable.read(starts, counts);
        Plane plane(values.size());
        for (std::size_t index = 0; index < plane.size(); ++index)
            plane[index] =
                static_cast<float>(scale * values[_x > _y ? index : index % columns * rows + index / columns]);
        return plane;
    }

private:
    static constexpr std::size_t nowhere = ~std::size_t{0};

    std::size_t placeOf(int dimension) const {
        const auto found = std::find(_variable.dimensions.begin(), _variable.dimensions.end(), dimension);
        return found == _variable.dimensions.end() ? nowhere : found - _variable.dimensions.begin();
    }

    std::size_t placeOf(const Variable* coordinate) const {
        return coordinate && coordinate->shape.size() == 1 ? placeOf(coordinate->dimensions[0]) : nowhere;
    }

    /// The first coordinate of each kind counts.
    void note(const Variable* coordinate) {
        if (!coordinate || std::any_of(coordinate->dimensions.begin(), coordinate->dimensions.end(),
                                       [&](int each) { return placeOf(each) == nowhere; }))
            return;
        const std::string units = coordinate->text("units");
        const std::string name = coordinate->text("standard_name");
        const std::string axis = coordinate->text("axis");
        const Variable** kind = nullptr;
        const bool isRotated = name == "grid_longitude" || name == "grid_latitude";
        if ((scaleIn(eastUnits, units) && !isRotated) || name == "longitude") kind = &_longitude;
        else if ((scaleIn(northUnits, units) && !isRotated) || name == "latitude") kind = &_latitude;
        else if (coordinate->shape.size() > 1) return;
        else if (axis == "X" || name == "projection_x_coordinate" || name == "grid_longitude" ||
                 coordinate->name == "x")
            kind = &_alongX;
        else if (axis == "Y" || name == "projection_y_coordinate" || name == "grid_latitude" || coordinate->name == "y")
            kind = &_alongY;
        else if (units.find(" since ") != std::string::npos || axis == "T" || name == "forecast_period")
            kind = placeOf(coordinate) != nowhere && (!_time || _time->shape[0] == 1) ? &(_time = nullptr) : nullptr;
        else if (axis == "Z" || !coordinate->text("positive").empty() || scaleIn(pressureUnits, units) ||
                 scaleIn(lengthUnits, units) || name == "model_level_number")
            kind = &_vertical;
        if (kind && !*kind) *kind = coordinate;
    }

    void findHorizontal() {
        const std::string who = "its " + internal::cite(_variable.name);
        if (!_longitude || !_latitude) {
            if (!_variable.text("grid_mapping").empty())
                throw Refusal(
                    who +
                    " is on a projected grid, and the file does not give the latitudes and longitudes of its points");
            _longitude = _latitude = nullptr;
        }
        if (isProjected() && _latitude->dimensions == _longitude->dimensions) {
            const bool isTransposed = placeOf(_alongX) == placeOf(_longitude->dimensions[0]);
            _x = placeOf(_longitude->dimensions[isTransposed ? 0 : 1]);
            _y = placeOf(_longitude->dimensions[isTransposed ? 1 : 0]);
        } else {
            _x = placeOf(_longitude ? _longitude : _alongX);
            _y = placeOf(_longitude ? _latitude : _alongY);
        }
        if (_x == nowhere || _y == nowhere || _x == _y)
            throw Refusal(who + " has no grid of longitudes and latitudes, or of X and Y");
    }

    const Variable& _variable;
    const Variable* _longitude = nullptr;
    const Variable* _latitude = nullptr;
    const Variable* _alongX = nullptr;
    const Variable* _alongY = nullptr;
    const Variable* _time = nullptr;
    const Variable* _vertical = nullptr;
    std::size_t _x = nowhere; ///< Places among the variable's dimensions.
    std::size_t _y = nowhere;
};

/// `epoch` is that of the variables before it.
void readVariable(const NetcdfFile& file, const Variable& variable, const Role& role, Forecast& forecast,
                  std::string& epoch) {
    const Frame frame(file, variable);
    const bool isWind = role.quantity <= Forecast::V;
    if (forecast.lattice.places.empty()) forecast.lattice = frame.lattice();
    else if (!forecast.lattice.matches(frame.lattice()))
        throw Refusal("its " + internal::cite(variable.name) +
                      " is on another grid than the winds before it, as in a staggered model");
    if (isWind && frame.isProjected() && !role.followsGrid)
        throw Refusal("its " + internal::cite(variable.name) +
                      " has no standard name, which would tell whether it follows the grid or the compass");
    if (isWind && frame.isProjected()) forecast.noteWindAxes(role.followsGrid == true);

    const double scale = scaleOf(variable, role.quantity == Forecast::Height  ? lengthUnits
                                           : role.quantity == Forecast::Omega ? omegaUnits
                                                                              : speedUnits);
    if (role.isGround) return void(forecast.ground = frame.plane(0, 0, scale));

    // Reanalyses give the ground as a height with no level, but so may a file give one pressure level's, such as z500.
    if (role.quantity == Forecast::Height && !frame.hasLevels()) {
        if (!forecast.ground.empty() || variable.name.find_first_of("0123456789") != std::string::npos) return;
        forecast.warnings.push_back("its " + internal::cite(variable.name) +
                                    " has no level, so it is taken as the height of the ground");
        return void(forecast.ground = frame.plane(0, 0, scale));
    }
    if (const std::string own = frame.epoch(); !own.empty() && own != (epoch = epoch.empty() ? own : epoch))
        throw Refusal("its " + internal::cite(variable.name) + " counts time from " + internal::cite(own) +
                      ", and the winds before it from " + internal::cite(epoch) + "; give them one time axis");

    // Heights that do not change hold at every time of the winds.
    std::vector<double> times = frame.times();
    if (!isWind && !frame.hasTimes()) {
        times.clear();
        for (const auto& [time, planes] : forecast.slices) times.push_back(time);
    }
    const std::vector<Forecast::Level> levels = frame.levels(role);
    checkPointCount(static_cast<double>(times.size() * levels.size()) *
                    static_cast<double>(forecast.lattice.places.size()));
    for (std::size_t time = 0; time < times.size(); ++time)
        for (std::size_t level = 0; level < levels.size(); ++level)
            forecast.add(times[time], levels[level], role.quantity, frame.plane(time, level, scale));
}

} // namespace

Forecast readNetcdf(const std::string& path) {
    const NetcdfFile file(path);
    Forecast forecast;
    std::vector<std::pair<const Variable*, Role>> found;
    for (const Variable& variable : file.variables()) {
        if (variable.shape.size() > 1) forecast.contents.push_back(variable.name);
        if (const std::optional<Role> role = roleOf(variable)) found.emplace_back(&variable, *role);
    }
    std::stable_sort(found.begin(), found.end(), [](const auto& one, const auto& other) {
        return std::pair(one.second.quantity, !one.second.isGround) <
               std::pair(other.second.quantity, !other.second.isGround);
    });
    std::string epoch;
    for (std::size_t index = 0; index < found.size() && found[0].second.quantity <= Forecast::V; ++index)
        readVariable(file, *found[index].first, found[index].second, forecast, epoch);
    return forecast;
}

} // namespace osgParticleLesson::forecasts
