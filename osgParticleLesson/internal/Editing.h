#pragma once

#include <osgParticleLesson/Effect.h>

#include <functional>

/// What an editor needs to know of modules, formulas and links.
namespace osgParticleLesson::internal {

/// What a shape, a collider or a force looks like, in the emitter's coordinates.
struct Outline {
    /// A point whose movement changes one property.
    struct Handle {
        std::string property;
        osg::Vec3d position;
        std::function<Value(const osg::Vec3d& position)> valueAt;
    };

    std::vector<std::vector<osg::Vec3d>> lines;
    std::vector<Handle> handles;
};

/// Gives a parameter's present value, or nothing for any other name.
using ParameterLookup = std::function<std::optional<double>(const std::string&)>;

/// `reach` is the length in metres to draw things that have no size of their own, such as an axis.
OSGPARTICLELESSON_EXPORT Outline outlineOf(const Module& module, const ParameterLookup& parameter, double reach);

/// With random numbers at their mean, and inputs at 0.
OSGPARTICLELESSON_EXPORT double typicalValueOf(const Scalar& formula, const ParameterLookup& parameter);

/// The number, range or curve with which a formula starts, as 500 in `500*intensity`; or null. An editor tunes that.
OSGPARTICLELESSON_EXPORT Scalar* leadOf(Scalar& formula);

/// The names that the field's formulas may read, and the functions, each with its opening parenthesis. `emitter` is
/// null for the effect's own fields.
OSGPARTICLELESSON_EXPORT std::vector<std::string> findFormulaWords(const Effect& effect, const EmitterConfig* emitter,
                                                                   const PropertyInfo& info);

/// The numbers in the text if they suit the field. If not, the cause and its offset in the text.
struct TypedValue {
    std::optional<Value> value;
    std::string why{};
    std::size_t offset = 0;
};

OSGPARTICLELESSON_EXPORT TypedValue readTyped(const std::string& text, const Effect& effect,
                                              const EmitterConfig* emitter, const PropertyInfo& info);

/// Changes the name in the object's formulas. Those that read an input called `to` go on doing so.
OSGPARTICLELESSON_EXPORT void renameParameter(Configurable& object, const std::string& from, const std::string& to);

/// What an effect's links come to.
struct LinkSummary {
    std::vector<std::string> files; ///< Their paths on the disk, at any depth.
    std::vector<std::size_t>
        holders; ///< For each emitter that plays, the effect's own that stands for it. It is empty with no links.
};

OSGPARTICLELESSON_EXPORT LinkSummary summarizeLinks(const Effect& effect);

/// The file of an emitter's Link. The path is empty unless it is on the disk, and the effect null unless it can be
/// read.
struct LinkedFile {
    std::string path;
    osg::ref_ptr<const Effect> effect;
};

OSGPARTICLELESSON_EXPORT LinkedFile findLinkedFile(const EmitterConfig& emitter);

} // namespace osgParticleLesson::internal
