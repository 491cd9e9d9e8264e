#pragma once

#include "base/FloatMode.h"
#include "base/Interval.h"
#include "kernel/BirthSource.h"
#include "kernel/Stages.h"
#include "kernel/Weather.h"

#include <osgParticleLesson/Effect.h>

#include <typeindex>

namespace osgParticleLesson {

/// What an emitter of marks has in place of steps. The world keeps each mark as it was born, and a kernel works out
/// what it is like at any age. Back ends get none of its births.
struct Marking {
    std::uint32_t room = 0; ///< The most that all copies of the effect in a world have between them.
    Kernel inView;          ///< Gives the `marked` output slots.
    Kernel extent;          ///< Gives its centre, measured from its anchor, and a radius that holds it.
};

/// The compiled form of one emitter. kernel/Stages.h says what each kernel does.
struct CompiledEmitter {
    /// Whether quality leaves its births whole. Fewer points would break a track that has a longest link.
    bool keepsAllBirths() const { return isEssential || (marking && look.longestLink > 0.0); }

    const EmitterConfig* config = nullptr; ///< Within the compiled effect's own copy of the effect.
    std::uint32_t capacity = 0;
    bool world = false;
    bool refills = false;
    bool isVisible = true;
    bool isFed = false;       ///< Whether a trigger emits into it.
    bool isSupplied = false;  ///< Whether the host gives its particles. Their age column is then a share of their life.
    bool isEssential = false; ///< Whether quality and budgets leave it whole.
    bool isVolume = false;    ///< Whether it is lit from directions, and has shadows.
    bool hasPieces = false;   ///< Whether it has enough particles for a view to cull and thin it piece by piece.
    bool feeds = false;       ///< Whether a trigger emits from its particles.
    bool mayStop = false;     ///< Whether a collision can end its births.
    int stepMultiple = 1;     ///< Its step over the effect's; see kernel/LongSteps.h.
    int lagInput = 0;         ///< It has one only if that is above 1.
    double lingering = 0.0;   ///< The most seconds by which long steps delay a death.
    double start = 0.0;       ///< Seconds.
    FormulaScope scope;
    Layout layout;
    Look look;
    std::optional<Thinning> thinning;
    std::optional<Marking> marking;
    std::vector<std::unique_ptr<BirthSource>> birthSources;
    std::vector<bool> sourceStartsOn;
    Kernel init;
    Kernel initFromEvent; ///< Empty unless a trigger emits into it.
    Update firstUpdate;
    Update leap;
    Update update;
    Kernel anyUpdate;
    Kernel render;
    Kernel renderForBounds;
    Kernel inView;                      ///< Gives the `seen` output slots.
    std::vector<Kernel> actions;        ///< One for each of the effect's actions.
    std::vector<Interval> columnRanges; ///< What each column can hold, whatever the parameters have been.
};

/// An effect, validated and compiled once for all effects of its content. It never changes, so any thread may
/// read it.
class CompiledEffect {
public:
    /// Compiles the effect; prefer Compilation::of(), which reuses earlier results. An effect with errors gets no
    /// emitters.
    explicit CompiledEffect(const Effect& source);

    /// Another variant of the same effect; see variantOf().
    CompiledEffect(const CompiledEffect& other, const Variant& wanted);

    /// The same effect, compiled as the `wanted` variant. Each variant is compiled only once.
    static std::shared_ptr<const CompiledEffect> variantOf(const std::shared_ptr<const CompiledEffect>& compiled,
                                                           const Variant& wanted);

    std::size_t inputCount() const { return input::FirstParameter + parameters.size() + computedInputs.size(); }

    /// Returns the data of this type that a higher layer derives from the effect. It is constructed from the effect on
    /// first use, and cached.
    template <typename Derived> const Derived& derived() const {
        const std::lock_guard lock(_mutex);
        std::shared_ptr<const void>& made = _derived[typeid(Derived)];
        const StandardFloatMode mode;
        if (!made) made = std::make_shared<const Derived>(*this);
        return *static_cast<const Derived*>(made.get());
    }

    /// A copy, never edited, of the first effect that had this content. Variants share it.
    osg::ref_ptr<const Effect> effect;
    Diagnostics diagnostics;
    double step = 1.0;             ///< Seconds.
    std::int64_t prewarmSteps = 0; ///< The number of steps before time 0.
    std::uint32_t seed = 0;
    bool seedsFromPlace = false;
    bool findsGlobe = false;
    std::vector<Parameter> parameters;
    std::vector<std::string> actions;
    std::vector<ComputedInput> computedInputs;
    /// The indices of the computed inputs that are read in drawing, or by a birth before its first step.
    std::vector<std::size_t> computedInputsOfFrames;
    std::vector<ColliderUse> colliders;
    std::vector<CompiledEmitter> emitters;
    Wiring wiring;
    Variant variant;
    std::optional<Precipitation> precipitation; ///< That of its first such module.
    int firstGeodesyInput = 0;                  ///< 0 unless it reads the `geodesy` inputs.
    bool hasSupplied = false;
    bool birthsFollowTravel = false;
    bool hasMarks = false;
    bool marksNeedParticles = false; ///< Whether triggers can cause or prevent a mark.
    bool takesPartInLight = false;   ///< Whether any emitter is a volume or gives light.

private:
    void compileAll();
    void warnOfSpawns();
    CompiledEmitter compile(const EmitterConfig& config, std::uint32_t index, const EffectScopes& scopes);

    std::set<std::size_t> _suppliedEmitters;
    mutable std::recursive_mutex _mutex;
    mutable std::map<std::type_index, std::shared_ptr<const void>> _derived;
};

/// Whether the emitter's particles must be drawn from back to front.
bool wantsSorting(const CompiledEmitter& emitter);

/// Whether a host can give the emitter its particles. Those of marks, of weather and of triggers come no other way.
inline bool canBeSupplied(const CompiledEmitter& emitter) {
    return !emitter.marking && !emitter.look.isEverywhere && !emitter.isFed;
}

/// The first emitter of that name.
std::optional<std::size_t> findEmitter(const CompiledEffect& compiled, const std::string& name);

/// For a message: "emitter" and its name, or else its number from 1.
std::string describeEmitter(const CompiledEffect& compiled, std::size_t index);

} // namespace osgParticleLesson
