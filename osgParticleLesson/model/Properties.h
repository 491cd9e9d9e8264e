#pragma once

#include <osgParticleLesson/Configurable.h>

/// Short ways to describe a property.
namespace osgParticleLesson::property {

/// The largest length, speed or acceleration. Squares of it stay far inside a float's range.
inline constexpr double large = 1e9;

/// `low` to `high`, in `unit`.
struct Limits {
    double low = -large;
    double high = large;
    const char* unit = "";
};

inline constexpr Limits coordinate{-large, large, "m"};
inline constexpr Limits distance{0.0, large, "m"};
inline constexpr Limits velocity{-large, large, "m/s"};
inline constexpr Limits duration{0.0, large, "s"};
inline constexpr Limits fraction{0.0, 1.0, ""};

/// Properties that may vary as much as their module's stage allows.
PropertyInfo number(const char* name, double initial, const Limits& limits, const char* help);
PropertyInfo vector(const char* name, const osg::Vec3d& initial, const Limits& limits, const char* help);
PropertyInfo color(const char* name, const osg::Vec4d& initial, const char* help);

/// Properties whose values cannot vary.
PropertyInfo integer(const char* name, int initial, const Limits& limits, const char* help);
PropertyInfo colors(const char* name, const char* help);
PropertyInfo flag(const char* name, bool initial, const char* help);
PropertyInfo text(const char* name, const char* help);
PropertyInfo file(const char* name, const char* help);
PropertyInfo mesh(const char* name, const char* help);

/// These are for a link, and for what it passes on.
PropertyInfo effectFile(const char* name, const char* help);
PropertyInfo numbers(const char* name, const char* help);

/// The first choice is the default.
PropertyInfo choice(const char* name, std::vector<std::string> choices, const char* help);

/// Returns `info` with its variation capped at `most`.
PropertyInfo limited(PropertyInfo info, PropertyInfo::Variation most);
PropertyInfo fixed(PropertyInfo info);
PropertyInfo byParameters(PropertyInfo info);

/// These tell an editor where, and when, to show the property.
PropertyInfo leading(PropertyInfo info);
PropertyInfo rare(PropertyInfo info);
PropertyInfo onlyIf(bool (*isRelevant)(const Configurable&), PropertyInfo info);

bool holdsNumbers(const PropertyInfo& info);

} // namespace osgParticleLesson::property
