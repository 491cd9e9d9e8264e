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
    /// Where the number comes from.
    enum class Source {
        Constant, ///< `low`.
        Random,   ///< Uniform from `low` to `high`, drawn once per particle.
        Integer,  ///< A uniform whole number from `low` to `high`, both included.
        Curve     ///< Straight lines through `points`, level beyond the first and the last.
    };
    /// What a curve runs over.
    enum class Axis {
        Life,     ///< 0 at a particle's birth and 1 at its death.
        Time,     ///< Seconds since the effect began.
        Speed,    ///< The particle's speed in metres a second.
        Parameter ///< The parameter that `offset` names, which is then not added.
    };

    static constexpr std::size_t mostPoints = 64; ///< The most points that a curve may have.

    Source source = Source::Constant; ///< Where the number comes from.
    double low = 0.0;                 ///< The constant, or the low end of the range.
    double high = 0.0;                ///< The high end of the range.
    Axis axis = Axis::Life;           ///< What the curve runs over.
    std::vector<osg::Vec2d> points;   ///< (position on `axis`, value), in rising order of position.
    double scale = 1.0;               ///< Multiplies the source.
    std::string factor;               ///< A parameter that multiplies it too, or empty.
    bool divides = false;             ///< Whether `factor` divides instead.
    std::string offset;               ///< A parameter that is added, or empty.

    /// A plain number.
    Scalar(double constant = 0.0) : low(constant) {}
    /// A number from `low` to `high`, drawn once for each particle.
    static Scalar random(double low, double high);
    /// A whole number from `low` to `high`, both included, drawn once for each particle.
    static Scalar integer(int low, int high);
    /// Straight lines through `points`, each of which is a position on `axis` and the value there.
    static Scalar curve(Axis axis, std::vector<osg::Vec2d> points);
    /// A curve over the value of a parameter, such as a rate that follows the throttle.
    static Scalar curveOver(std::string parameter, std::vector<osg::Vec2d> points);
    /// The value of a parameter.
    static Scalar parameter(std::string name);

    /// True for a plain number, which no particle, time or parameter changes.
    bool isConstant() const;

    /// Whether both describe the same number in the same way.
    bool operator==(const Scalar& other) const;
    /// The opposite of `==`.
    bool operator!=(const Scalar& other) const { return !(*this == other); }
};

/// The setting of one property: numbers, a geometry, or text for a choice, a flag or a name.
struct OSGPARTICLELESSON_EXPORT Value {
    std::vector<Scalar> numbers;                ///< One for a number, three for a vector and four for each colour.
    std::string text;                           ///< For a choice, a flag, a name or a path.
    osg::ref_ptr<const osg::Geometry> geometry; ///< Shared, and read when the effect is compiled or saved.

    Value() = default;                                                 ///< An empty value.
    Value(const osg::Geometry* mesh) : geometry(mesh) {}               ///< A mesh.
    Value(const osg::ref_ptr<osg::Geometry>& mesh) : geometry(mesh) {} ///< A mesh.

    /// A `bool` is a flag, and any other arithmetic type a number.
    template <typename Number, typename = std::enable_if_t<std::is_arithmetic_v<Number>>> Value(Number number) {
        if constexpr (std::is_same_v<Number, bool>) text = number ? "true" : "false";
        else numbers.emplace_back(static_cast<double>(number));
    }
    Value(Scalar number) : numbers{std::move(number)} {}                             ///< One number, which may vary.
    Value(std::vector<Scalar> components) : numbers(std::move(components)) {}        ///< Several numbers.
    Value(const osg::Vec3d& vector) : numbers{vector.x(), vector.y(), vector.z()} {} ///< A vector.
    Value(const osg::Vec4d& color) : numbers{color.r(), color.g(), color.b(), color.a()} {} ///< A colour.
    Value(const osg::Vec3f& vector) : Value(osg::Vec3d(vector)) {}                          ///< A vector.
    Value(const osg::Vec4f& color) : Value(osg::Vec4d(color)) {}                            ///< A colour.
    Value(std::string words) : text(std::move(words)) {}                                    ///< Text.
    Value(const char* words) : text(words) {}                                               ///< Text.

    /// Reads numbers in the notation of files, such as `0 0 random(8 12)*speed`, whatever the locale. On failure
    /// it returns nothing, and gives the cause in `error` if that is not null. A word is the name of a parameter.
    static std::optional<Value> parse(const std::string& notation, std::string* error = nullptr);

    /// The numbers in the notation that parse() reads back exactly, or else the text.
    std::string toString() const;

    /// The first number, or 0 if there is none. It is meant for a constant: of any other, it gives `low * scale`.
    double toNumber() const;
    /// The first three numbers, each as toNumber() would give it.
    osg::Vec3d toVector() const;
    /// Whether it is the flag `true`.
    bool toFlag() const { return text == "true"; }

    /// Whether both hold the same setting.
    bool operator==(const Value& other) const;
    /// The opposite of `==`.
    bool operator!=(const Value& other) const { return !(*this == other); }
};

/// A number that the host can change on each node while the effect runs. A vector is three of these, whose names end in
/// `.x`, `.y` and `.z`, and a colour is four, with `.r`, `.g`, `.b` and `.a`.
struct Parameter {
    std::string name;     ///< Letters, digits and underscores, not starting with a digit, and then any component.
    double value = 0.0;   ///< What each node starts with.
    double minimum = 0.0; ///< The least that `value`, or a node's own value, may be.
    double maximum = 1.0; ///< The most that either may be.
    std::string help;     ///< What it does, for an editor to show.
};

} // namespace osgParticleLesson
