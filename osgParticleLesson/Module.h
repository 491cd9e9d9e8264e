#pragma once

#include <osgParticleLesson/Configurable.h>

namespace osgParticleLesson {

/// Describes one type of module.
struct ModuleInfo {
    /// When a module acts.
    enum class Stage {
        Spawn,  ///< Decides when particles are born.
        Init,   ///< Sets up a particle at its birth.
        Update, ///< Acts on every particle at every step.
        Render  ///< Changes how a particle looks, never how it moves.
    };

    std::string name;                     ///< As files spell it, such as `Drag`.
    Stage stage = Stage::Init;            ///< When it acts.
    std::string help;                     ///< What it does, for an editor to show.
    std::vector<PropertyInfo> properties; ///< Its settings.
};

/// One rule of an emitter, such as `Rate` or `Drag`. The types are listed in docs/modules.md.
class OSGPARTICLELESSON_EXPORT Module : public Configurable {
public:
    /// An unknown type is kept, and Effect::validate() reports it.
    explicit Module(std::string type = {}, const std::map<std::string, Value>& values = {});
    /// The copy has the same type and values.
    Module(const Module& other, const osg::CopyOp& copyop = osg::CopyOp::SHALLOW_COPY);
    META_Object(osgParticleLesson, Module);

    /// Every type, by stage and then by name. The descriptions live as long as the program.
    static std::vector<const ModuleInfo*> getTypes();

    /// The name of its type, such as `Drag`.
    const std::string& getType() const { return _type; }

    /// The description of its type. Null for an unknown type.
    const ModuleInfo* getInfo() const { return _info; }

    const std::vector<PropertyInfo>& getProperties() const override;

protected:
    ~Module() override = default;

private:
    std::string _type;
    const ModuleInfo* _info = nullptr;
};

} // namespace osgParticleLesson
