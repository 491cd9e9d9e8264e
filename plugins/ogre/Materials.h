#pragma once

#include "common/Building.h"
#include "script/Fields.h"
#include "script/Script.h"

namespace osgParticleLesson::importers {

/// The parts of an Ogre material that an emitter can use.
struct Material {
    Settings settings;      ///< The values of the emitter's fields.
    std::string folder;     ///< The folder of the texture.
    double pointSize = 0.0; ///< The size of points in pixels, or 0 if they shrink with distance.
    bool isMissing = false;
    bool addsSoftSprite = false; ///< Whether the soft sprite replaces an additive texture that ignores alpha.
};

/// The materials that one script can name: its own, and those of the .material files that a FileFinder finds.
class Materials {
public:
    Materials(Script& script, FileFinder& finder, Report& report) : _script(script), _finder(finder), _report(report) {}

    /// Returns the material that the statement `use` names, or the default if `use` is null. A missing one gives a
    /// warning through `user`.
    Material find(const Statement* use, Fields& user);

private:
    struct File {
        Place place;
        std::optional<std::string> text; ///< The file is read when it is first searched.
        std::unique_ptr<Script> script;
    };

    std::optional<Statement> lookUp(const std::string& name);
    void readTexture(Fields& material, Fields& pass, Material& result);

    Script& _script;
    FileFinder& _finder;
    Report& _report;
    std::optional<std::vector<File>> _files;
    std::map<std::string, Material> _known;
};

} // namespace osgParticleLesson::importers
