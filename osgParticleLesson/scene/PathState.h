#pragma once

#include "scene/GlobeFinder.h"
#include "world/Instance.h"

#include <cstdint>

namespace osgParticleLesson {

/// What the nodes above an effect say about it.
class PathState {
public:
    /// Writes the scene's placement, conditions and budget.
    void follow(const osg::NodePath& path, bool guessesGlobe, Instance::SceneInputs& scene);

    /// See GlobeFinder::noteSpawn().
    void noteSpawn(const SpawnPoint& point) { _globeFinder.noteSpawn(point); }

    /// A digest of the names on the path, and of the placement to a thousandth. It is the same
    /// in every process that builds the same scene. It is 0 at the origin with no names, where `usualName` counts as
    /// none.
    static std::uint32_t hashPlace(const osg::NodePath& path, const osg::Matrixd& placement,
                                   const std::string& usualName);

    /// The nearest node on the path that names scenery, or null. It is valid only during the traversal.
    const osg::Node* sceneryOwner = nullptr;

private:
    void noteUserValues(const osg::Node& node, Instance::SceneInputs& scene, const WindField*& windField);

    GlobeFinder _globeFinder;
};

} // namespace osgParticleLesson
