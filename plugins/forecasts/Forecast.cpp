#include "forecasts/Forecast.h"

#include "forecasts/Regridding.h"

#include <osgParticleLesson/internal/Plugins.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>
#include <utility>

namespace osgParticleLesson::forecasts {
namespace {

using Vertical = Forecast::Vertical;

std::string describeLevel(const Forecast::Level& level) {
    const std::string number = std::to_string(std::lround(level.second));
    constexpr std::array<const char*, 3> units{" m above the ground", " m above the sea", " hPa"};
    return level.first == Vertical::Model ? "model level " + number
                                          : number + units.at(static_cast<std::size_t>(level.first));
}

/// In the International Standard Atmosphere, whose temperature is taken as constant above 11 km.
double standardHeight(double hectopascals) {
    constexpr double atTropopause = 226.32;
    return hectopascals > atTropopause ? 44330.8 * (1.0 - std::pow(hectopascals / 1013.25, 0.190263))
                                       : 11000.0 + 6341.6 * std::log(atTropopause / hectopascals);
}

/// The upward speed for each pascal a second, in hydrostatic air at the standard temperature.
double upPerOmega(double hectopascals) {
    constexpr double gasConstant = 287.05;
    const double kelvin = std::max(288.15 - 0.0065 * standardHeight(hectopascals), 216.65);
    return -gasConstant * kelvin / (100.0 * hectopascals * standardGravity);
}

[[noreturn]] void refuseWindless(const Forecast& forecast) {
    constexpr std::size_t mostNamed = 24;
    const std::set<std::string> names(forecast.contents.begin(), forecast.contents.end());
    std::string list;
    std::size_t named = 0;
    for (const std::string& name : names)
        if (named++ < mostNamed) list += (list.empty() ? "" : ", ") + internal::cite(name);
    if (named > mostNamed) list += " and " + std::to_string(named - mostNamed) + " more";
    throw Refusal("it has no U and V winds on levels of pressure or height; it holds " +
                  (list.empty() ? "nothing" : list));
}

/// Drops the planes that belong to no wind.
void keepWinds(Forecast& forecast) {
    for (auto slice = forecast.slices.begin(); slice != forecast.slices.end();) {
        for (auto level = slice->second.begin(); level != slice->second.end();) {
            const Forecast::Planes& planes = level->second;
            if (planes[Forecast::U].empty() != planes[Forecast::V].empty())
                throw Refusal(std::string("at ") + describeLevel(level->first) + " it has " +
                              (planes[Forecast::U].empty() ? "the V wind but not the U" : "the U wind but not the V"));
            level = planes[Forecast::U].empty() ? slice->second.erase(level) : std::next(level);
        }
        slice = slice->second.empty() ? forecast.slices.erase(slice) : std::next(slice);
    }
    if (forecast.slices.empty()) refuseWindless(forecast);
}

/// Services give some levels more often than others. Each absent plane of a level is interpolated between the level's
/// own times, and beyond them the nearest holds.
void fillAbsentTimes(Forecast& forecast) {
    std::map<std::pair<Forecast::Level, int>, std::map<double, const Plane*>> series;
    for (const auto& [time, levels] : forecast.slices)
        for (const auto& [level, planes] : levels)
            for (int quantity = 0; quantity < Forecast::QuantityCount; ++quantity)
                if (!planes.at(quantity).empty()) series[{level, quantity}][time] = &planes.at(quantity);
    for (const auto& [key, given] : series)
        for (const auto& slice : forecast.slices) {
            const double time = slice.first;
            if (given.count(time) > 0) continue;
            const auto after = given.upper_bound(time);
            const auto& [from, earlier] = *(after == given.begin() ? after : std::prev(after));
            const auto& [to, later] = *(after == given.end() ? std::prev(after) : after);
            const auto share = static_cast<float>(to > from ? (time - from) / (to - from) : 0.0);
            Plane plane(earlier->size());
            std::transform(earlier->begin(), earlier->end(), later->begin(), plane.begin(),
                           [&](float one, float other) { return one + (other - one) * share; });
            forecast.add(time, key.first, static_cast<Forecast::Quantity>(key.second), std::move(plane));
        }
}

/// The levels that can be given heights, which are about from the lowest up. It warns of what it has to assume.
std::vector<Forecast::Level> chooseLevels(Forecast& forecast) {
    std::map<Forecast::Level, bool> hasHeights;
    for (const auto& [time, levels] : forecast.slices)
        for (const auto& [level, planes] : levels)
            hasHeights.try_emplace(level, true).first->second &=
                level.first < Vertical::Pressure || !planes[Forecast::Height].empty();
    const bool anyPressureHas = std::any_of(hasHeights.begin(), hasHeights.end(), [](const auto& each) {
        return each.first.first == Vertical::Pressure && each.second;
    });

    // ECMWF files the geopotential of the ground under model level 1, and gives no other level's.
    const auto countModelLevels = [&](bool withHeights) {
        return std::count_if(hasHeights.begin(), hasHeights.end(), [&](const auto& each) {
            return each.first.first == Vertical::Model && each.second == withHeights;
        });
    };
    if (countModelLevels(true) == 1 && countModelLevels(false) > 0)
        for (auto& [level, has] : hasHeights) has = has && level.first != Vertical::Model;

    std::vector<Forecast::Level> chosen;
    std::vector<Forecast::Level> dropped;
    for (const auto& [level, has] : hasHeights)
        (has || (level.first == Vertical::Pressure && !anyPressureHas) ? chosen : dropped).push_back(level);
    if (chosen.empty()) throw Refusal("its winds are on a model's own levels, and it does not give their heights");
    if (!dropped.empty())
        forecast.warnings.push_back("it gives no heights for " + describeLevel(dropped[0]) + " and " +
                                    std::to_string(dropped.size() - 1) + " other levels, so their winds are left out");
    const auto hasKind = [&](Vertical kind) {
        return std::any_of(chosen.begin(), chosen.end(), [&](const auto& level) { return level.first == kind; });
    };
    if (chosen.size() > 1 && hasKind(Vertical::Pressure) && !anyPressureHas)
        forecast.warnings.emplace_back(
            "it gives no heights for its pressure levels, so the standard atmosphere's are taken");
    if (chosen.size() > 1 && hasKind(Vertical::AboveGround) && forecast.ground.empty() && forecast.lattice.isGeographic)
        forecast.warnings.emplace_back(
            "it does not give the height of the ground, so that is taken to be at sea level");
    const auto order = [](const auto& level) {
        return std::pair(level.first, level.first == Vertical::Pressure ? -level.second : level.second);
    };
    std::sort(chosen.begin(), chosen.end(),
              [&](const auto& one, const auto& other) { return order(one) < order(other); });
    return chosen;
}

/// One level's winds as east, north and up, with their heights. `floor` is the least height above the ground at which
/// a level that is not tied to the ground counts.
std::vector<osg::Vec4f> readLevel(const Forecast& forecast, const Forecast::Level& level,
                                  const Forecast::Planes& planes, const std::vector<osg::Vec2f>& xAxes,
                                  std::optional<double> floor) {
    const auto& [u, v, w, omega, heights] = planes;
    const bool isPressure = level.first == Vertical::Pressure;
    const double fixedHeight = isPressure ? standardHeight(level.second) : level.second;
    const auto perOmega = static_cast<float>(isPressure ? upPerOmega(level.second) : 0.0);
    std::vector<osg::Vec4f> points(forecast.lattice.places.size(), {0.0F, 0.0F, 0.0F, std::nanf("")});
    for (std::size_t index = 0; index < u.size(); ++index) {
        const double ground =
            forecast.ground.empty() || std::isnan(forecast.ground[index]) ? 0.0 : forecast.ground[index];
        double height = level.first >= Vertical::Pressure && !heights.empty() ? heights[index] : fixedHeight;
        if (level.first == Vertical::AboveGround) height += ground;
        else if (floor && height <= ground + *floor) continue;
        const osg::Vec2f x = xAxes.empty() ? osg::Vec2f(1.0F, 0.0F) : xAxes[index];
        const float up = !w.empty() ? w[index] : !omega.empty() ? omega[index] * perOmega : 0.0F;
        points[index].set(u[index] * x.x() - v[index] * x.y(), u[index] * x.y() + v[index] * x.x(),
                          std::isnan(up) ? 0.0F : up, static_cast<float>(height));
    }
    return points;
}

} // namespace

void checkPointCount(double points) {
    if (!(points <= WindField::mostPoints))
        throw Refusal("it takes over " + std::to_string(WindField::mostPoints) +
                      " points; keep fewer times or levels, or a smaller area");
}

bool Lattice::matches(const Lattice& other) const {
    const auto isSame = [](const osg::Vec2d& one, const osg::Vec2d& another) {
        return (one - another).length2() < 1e-8;
    };
    return columns == other.columns &&
           std::equal(places.begin(), places.end(), other.places.begin(), other.places.end(), isSame);
}

void Forecast::add(double time, const Level& level, Quantity quantity, Plane plane) {
    if (!std::isfinite(time + level.second) || (level.first == Vertical::Pressure && level.second <= 0.0))
        throw Refusal("it has a time or a level that is out of range");
    Plane& own = slices[time][level].at(quantity);
    if (!own.empty() && std::memcmp(own.data(), plane.data(), plane.size() * sizeof(float)) != 0)
        throw Refusal("it has different values for one time at " + describeLevel(level) +
                      ", as the members of an ensemble or several runs do; keep one of them");
    _points += own.empty() ? plane.size() : 0;
    checkPointCount(static_cast<double>(_points) / static_cast<int>(QuantityCount));
    own = std::move(plane);
}

void Forecast::noteWindAxes(bool followGrid) {
    if (std::exchange(windsFollowGrid, followGrid).value_or(followGrid) != followGrid)
        throw Refusal("some of its winds follow the grid, and others east and north");
}

WindGrid assemble(Forecast& forecast) {
    keepWinds(forecast);
    fillAbsentTimes(forecast);
    const std::vector<Forecast::Level> levels = chooseLevels(forecast);
    const Regridding regridding(forecast.lattice, levels.size() * forecast.slices.size());
    const std::vector<osg::Vec2f> xAxes =
        forecast.windsFollowGrid == true ? findXAxes(forecast.lattice) : std::vector<osg::Vec2f>();

    // Services extrapolate pressure levels into the ground, where the wind near the surface must take their place.
    const std::optional<double> floor =
        levels[0].first == Vertical::AboveGround ? std::optional(levels[0].second) : std::nullopt;
    WindGrid grid = regridding.emptyGrid();
    const std::size_t count = std::size_t{grid.x.count} * grid.y.count * levels.size() * forecast.slices.size();
    grid.velocities.reserve(count);
    grid.heights.reserve(count);
    for (auto& [time, planesByLevel] : forecast.slices) {
        if (forecast.slices.size() > 1) grid.times.push_back(time - forecast.slices.begin()->first);
        for (const Forecast::Level& level : levels)
            regridding.append(readLevel(forecast, level, std::exchange(planesByLevel[level], {}), xAxes, floor), grid);
    }
    return grid;
}

} // namespace osgParticleLesson::forecasts
