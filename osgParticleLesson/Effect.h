#pragma once

#include <osgParticleLesson/Diagnostic.h>
#include <osgParticleLesson/EmitterConfig.h>

#include <memory>
#include <mutex>

namespace osgParticleLesson {

class Compilation;

/// What a key does. A key with several bindings does them all, in order.
struct KeyBinding {
    /// What is done to the target.
    enum class Operation {
        Add,    ///< Adds `amount` to the parameter, and stops at its limits.
        Set,    ///< Sets the parameter to `amount`.
        Cycle,  ///< Adds `amount`; past one limit it goes to the other.
        Trigger ///< Triggers the action.
    };

    std::string key; ///< One printable ASCII character, or a name such as `Left`, `PageUp`, `Space` or `F1`.
    Operation operation = Operation::Add; ///< What the key does.
    std::string target;                   ///< A parameter's name, or an action's.
    double amount = 0.0;                  ///< Not used by Trigger.
};

/// Emitters, named parameters and keys: what is saved, and what any number of nodes share.
class OSGPARTICLELESSON_EXPORT Effect : public Configurable {
public:
    /// A list of emitters.
    using Emitters = std::vector<osg::ref_ptr<EmitterConfig>>;

    /// An effect with no emitters.
    Effect();
    /// Shares the emitters unless `copyop` has DEEP_COPY_OBJECTS.
    Effect(const Effect& other, const osg::CopyOp& copyop = osg::CopyOp::SHALLOW_COPY);
    META_Object(osgParticleLesson, Effect);

    /// Replaces the emitters, and holds references to the new ones. Null entries are dropped.
    void setEmitters(Emitters emitters);
    const Emitters& getEmitters() const { return _emitters; } ///< In their order.

    /// Appends `emitter`, or a new one if that is null, and returns it.
    EmitterConfig* addEmitter(EmitterConfig* emitter = nullptr);

    /// Declares the numbers that each node can change while it runs.
    void setParameters(std::vector<Parameter> parameters);
    const std::vector<Parameter>& getParameters() const { return _parameters; } ///< The effect's own.

    /// The effect's own parameters, followed by those that its emitters bring.
    std::vector<Parameter> getAllParameters() const;

    /// What a ParticleEventHandler does for each key.
    void setKeyBindings(std::vector<KeyBinding> bindings);
    const std::vector<KeyBinding>& getKeyBindings() const { return _keyBindings; } ///< In their order.

    /// The names in the modules' `action` properties, each once. Those of linked effects are in expandLinks().
    std::vector<std::string> getActions() const;

    /// The effect as it plays: a copy that has the emitters of linked effects after its own. It reads their files. It
    /// is the effect itself if that has no links, or has an error.
    osg::ref_ptr<const Effect> expandLinks() const;

    /// Everything wrong with the effect. One with an error runs no particles.
    Diagnostics validate() const;

    const std::vector<PropertyInfo>& getProperties() const override;

protected:
    ~Effect() override;

private:
    friend class Compilation;

    void lendParameters();

    Emitters _emitters;
    std::vector<Parameter> _parameters;
    std::vector<KeyBinding> _keyBindings;
    mutable std::mutex _compilationMutex;
    mutable std::shared_ptr<const Compilation> _compilation;
};

} // namespace osgParticleLesson
