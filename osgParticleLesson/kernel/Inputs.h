#pragma once

#include "kernel/CompiledEffect.h"
#include "kernel/Conditions.h"
#include "kernel/Transforms.h"

#include <osg/Matrixd>

#include <cmath>

namespace osgParticleLesson {

class Collidable;

/// A scene collider at the end of a step.
struct ColliderPose {
    std::shared_ptr<const Collidable> geometry; ///< Null if it is missing.
    osg::Matrixd toMesh;                        ///< Takes an Obstacle's points to the geometry's coordinates.
};

/// Which kernels a step needs for its wind; see wind/WindSampling.h.
enum class WindKind : std::uint8_t { Uniform, Flat, GlobeProfile, GlobeGrid };

/// The words that kernels read with Op::Input; see the `input` numbering.
class Inputs {
public:
    Inputs() = default;

    /// Until a view sets it, the eye is so far off that no particle fades or moves for it.
    explicit Inputs(const CompiledEffect& compiled);

    /// Sets the time, the seed and the computed inputs for `span` steps from the end of step `step - 1`.
    void setClock(const CompiledEffect& compiled, std::int64_t step, double span, std::uint32_t seed);

    /// Like setClock(), but for drawing: it skips the computed inputs that only update kernels read.
    void setFrameClock(const CompiledEffect& compiled, std::int64_t step, double span, std::uint32_t seed);

    void setParameters(const ParameterValues& values);

    /// The emitter's local-to-world matrices at the start and the end of the span, which lasts `seconds`.
    void setPlacement(const osg::Matrixd& start, const osg::Matrixd& end, double seconds, const Globe* globe);

    /// Sets the placement when the inverse of `end` is known already.
    void setPlacement(const osg::Matrixd& start, const osg::Matrixd& end, const osg::Matrixd& inverse, double seconds,
                      const Globe* globe);

    /// `movement` maps each point of the collider from the start of the step to its end.
    void setCollider(const ColliderUse& use, std::size_t number, const ColliderPose& pose,
                     const osg::Matrixd& movement);

    const ColliderPose& collider(std::size_t number) const { return _colliders[number]; }

    /// `wordCount` includes the inputs of the field, which may be null.
    void setWindField(const std::shared_ptr<const PlacedWind>& field, WindKind kind, std::size_t wordCount) {
        if (field != _windField) _windField = field;
        _windKind = kind;
        _words.resize(wordCount);
    }
    const PlacedWind* windField() const { return _windField.get(); }
    WindKind windKind() const { return _windKind; }

    /// `rows` is the height of the view in pixels.
    void setPixelSize(const osg::Matrixd& worldToView, const osg::Matrixd& projection, double rows);

    /// Makes that place the focus at once.
    void moveAnchorNear(const osg::Vec3d& place);

    /// From the next setPlacement() on, the anchor is near this place and not near the emitter.
    void setFocus(const std::optional<osg::Vec3d>& place) { _focus = place; }
    const std::optional<osg::Vec3d>& focus() const { return _focus; }

    osg::Vec3d vector(int first) const;
    osg::Vec3d anchor() const { return vector(input::Anchor); }
    const std::uint32_t* words() const { return _words.data(); }

    /// Copies the other's words, but not its colliders.
    void copyWords(const Inputs& other) { _words = other._words; }

    void setWord(std::size_t number, float value) { _words[number] = bitsOf(value); }
    void setVector(int first, const osg::Vec3d& vector);
    void setAxes(int first, const osg::Matrixd& matrix);

private:
    double setTime(const CompiledEffect& compiled, std::int64_t step, double span, std::uint32_t seed);

    slabs::Vector<std::uint32_t> _words;
    std::vector<ColliderPose> _colliders;
    std::optional<osg::Vec3d> _focus;
    std::shared_ptr<const PlacedWind> _windField;
    WindKind _windKind = WindKind::Uniform;
};

/// The steps from the emitter's last turn to input::Time; see kernel/LongSteps.h. It is 0 without long steps.
inline int lagOf(const CompiledEmitter& emitter, const Inputs& inputs) {
    if (emitter.stepMultiple == 1) return 0;
    return static_cast<int>(
        std::lrint(floatOf(inputs.words()[emitter.lagInput]) * static_cast<float>(emitter.stepMultiple)));
}

} // namespace osgParticleLesson
