#pragma once

#include <osgParticleLesson/Scalar.h>

#include <osg/Geometry>
#include <osg/Vec3d>
#include <osg/Vec4d>

#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace osgParticleLesson {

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
    /// it returns nothing, and gives the cause and its column in `error` if that is not null. Names are not looked up.
    static std::optional<Value> parse(const std::string& notation, std::string* error = nullptr);

    /// The numbers in the notation that parse() reads back exactly, or else the text.
    std::string toString() const;

    /// The first number, or 0 if there is none. It is meant for a constant. In any other formula, parameters count as
    /// 1, inputs as 0 and random numbers as their least.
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
