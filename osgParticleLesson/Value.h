#pragma once

#include <osgParticleLesson/Export.h>

#include <osg/Geometry>
#include <osg/Vec2d>
#include <osg/Vec3d>
#include <osg/Vec4d>

#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace osgParticleLesson {

/// One number of a value: `source * scale`, multiplied or divided by the named parameter `factor`, plus the
/// named parameter `offset`.
struct OSGPARTICLELESSON_EXPORT Scalar {
    enum class Source {
        Constant, ///< `low`.
        Random,   ///< Uniform from `low` to `high`, drawn once per particle.
        Integer,  ///< A uniform whole number from `low` to `high`, both included.
        Curve     ///< Straight lines through `points`, level beyond the first and the last.
    };
    enum class Axis {
        Life,     ///< 0 at a particle's birth and 1 at its death.
        Time,     ///< Seconds since the effect began.
        Speed,    ///< The particle's speed in metres a second.
        Parameter ///< The parameter that `offset` names, which is then not added.
    };

    static constexpr std::size_t mostPoints = 64; ///< In a curve.

    Source source = Source::Constant;
    double low = 0.0;
    double high = 0.0;
    Axis axis = Axis::Life;
    std::vector<osg::Vec2d> points; ///< (position on `axis`, value), in rising order of position.
    double scale = 1.0;
    std::string factor; ///< Empty for none.
    bool divides = false;
    std::string offset; ///< Empty for none.

    Scalar(double constant = 0.0) : low(constant) {}
    static Scalar random(double low, double high);
    static Scalar integer(int low, int high);
    static Scalar curve(Axis axis, std::vector<osg::Vec2d> points);
    static Scalar curveOver(std::string parameter, std::vector<osg::Vec2d> points);
    static Scalar parameter(std::string name);

    /// True for a plain number, which no particle, time or parameter changes.
    bool isConstant() const;
    bool operator==(const Scalar& other) const;
    bool operator!=(const Scalar& other) const { return !(*this == other); }
};

/// The setting of one property: numbers, a geometry, or text for a choice, a flag or a name.
struct OSGPARTICLELESSON_EXPORT Value {
    std::vector<Scalar> numbers;
    std::string text;
    osg::ref_ptr<const osg::Geometry> geometry; ///< Shared, and read when the effect is compiled or saved.

    Value() = default;
    Value(const osg::Geometry* mesh) : geometry(mesh) {}
    Value(const osg::ref_ptr<osg::Geometry>& mesh) : geometry(mesh) {}

    /// A `bool` is a flag, and any other arithmetic type a number.
    template <typename Number, typename = std::enable_if_t<std::is_arithmetic_v<Number>>> Value(Number number) {
        if constexpr (std::is_same_v<Number, bool>) text = number ? "true" : "false";
        else numbers.emplace_back(static_cast<double>(number));
    }
    Value(Scalar number) : numbers{std::move(number)} {}
    Value(std::vector<Scalar> components) : numbers(std::move(components)) {}
    Value(const osg::Vec3d& vector) : numbers{vector.x(), vector.y(), vector.z()} {}
    Value(const osg::Vec4d& color) : numbers{color.r(), color.g(), color.b(), color.a()} {}
    Value(const osg::Vec3f& vector) : Value(osg::Vec3d(vector)) {}
    Value(const osg::Vec4f& color) : Value(osg::Vec4d(color)) {}
    Value(std::string words) : text(std::move(words)) {}
    Value(const char* words) : text(words) {}

    /// Reads numbers in the notation of files, such as `0 0 random(8 12)*speed`, whatever the locale. On failure
    /// it returns nothing, and gives the cause in `error` if that is not null. A word is the name of a parameter.
    static std::optional<Value> parse(const std::string& notation, std::string* error = nullptr);

    /// The numbers in the notation that parse() reads back exactly, or else the text.
    std::string toString() const;

    /// The first numbers, and 0 for any that are missing. They are meant for those that are constant: of another, the
    /// result is `low * scale`.
    double toNumber() const;
    osg::Vec3d toVector() const;
    bool toFlag() const { return text == "true"; }

    bool operator==(const Value& other) const;
    bool operator!=(const Value& other) const { return !(*this == other); }
};

/// A number that the host can change on each node while the effect runs. A vector is three of these, whose names end in
/// `.x`, `.y` and `.z`, and a colour is four, with `.r`, `.g`, `.b` and `.a`.
struct Parameter {
    std::string name; ///< Letters, digits and underscores, not starting with a digit; and then any component.
    double value = 0.0;
    double minimum = 0.0; ///< `value` must lie in this range, and nodes are held within it.
    double maximum = 1.0;
    std::string help;
};

} // namespace osgParticleLesson
