#pragma once

#include "common/Building.h"
#include "script/Fields.h"
#include "script/Script.h"

namespace osgParticleLesson::importers {

/// What we take from an Ogre material.
struct Material {
    Settings settings;      ///< For an emitter.
    std::string folder;     ///< Of its texture.
    double pointSize = 0.0; ///< Pixels, or 0 if it shrinks with distance.
    bool isMissing = false;
    bool addsSoftSprite = false; ///< In place of a missing texture that would be added whatever its alpha.
};

/// The materials that one script can name: its own, and those of the .material files that a FileFinder finds.
class Materials {
public:
    Materials(Script& script, FileFinder& finder, Report& report) : _script(script), _finder(finder), _report(report) {}

    /// `use` is the statement that names it, or null for the default.
    Material find(const Statement* use, Fields& user);

private:
    struct File {
        Place place;
        std::optional<std::string> text; ///< Nothing until it is first searched.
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
