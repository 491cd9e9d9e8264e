#pragma once

#include <osgParticleLesson/Module.h>

#include <memory>

namespace osgParticleLesson {

/// Describes one emitter: its capacity, space and material as properties, and its modules.
class OSGPARTICLELESSON_EXPORT EmitterConfig : public Configurable {
public:
    /// A list of modules.
    using Modules = std::vector<osg::ref_ptr<Module>>;

    /// A config with no modules, which gives birth to nothing.
    EmitterConfig();
    /// Shares the modules unless `copyop` has DEEP_COPY_OBJECTS.
    EmitterConfig(const EmitterConfig& other, const osg::CopyOp& copyop = osg::CopyOp::SHALLOW_COPY);
    META_Object(osgParticleLesson, EmitterConfig);

    /// Replaces the modules. Those of one stage run in this order. Null entries are dropped.
    void setModules(Modules modules);
    const Modules& getModules() const { return _modules; } ///< In their order.

    /// Appends a new module, which the config holds, and returns it.
    Module* addModule(const std::string& type, const std::map<std::string, Value>& values = {});

    /// The parameters that this config brings to an effect that has none of those names.
    void setParameters(std::vector<Parameter> parameters);
    const std::vector<Parameter>& getParameters() const { return _parameters; } ///< Those that it brings.

    /// The parameters that the config needs on its own, and is saved with: those that it brings, and those that it
    /// uses from the effects that it has been in. Give them to setParameters() to take it to another effect.
    std::vector<Parameter> getStandaloneParameters() const;

    /// The folder in which relative file names are looked for first. Loading sets it to the file's folder, which may
    /// lie in an archive.
    void setDirectory(std::string directory);
    const std::string& getDirectory() const { return _directory; } ///< Empty unless loaded or set.

    const std::vector<PropertyInfo>& getProperties() const override;

protected:
    ~EmitterConfig() override;

private:
    friend class Effect;
    friend class EmitterFile;

    void borrow(const std::vector<Parameter>& declared);

    Modules _modules;
    std::vector<Parameter> _parameters;
    std::string _directory;
    std::vector<Parameter> _borrowed; ///< As the effects that it has been in declare them.
    std::shared_ptr<void> _fileSource;
};

} // namespace osgParticleLesson
