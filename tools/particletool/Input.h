#pragma once

#include <osgParticleLesson/Scene.h>

#include <set>

namespace particleTools {

/// A loaded file, and the systems in it: its particle nodes.
struct Input {
    /// What else it takes.
    enum Takes : unsigned int {
        AllSystems = 1, ///< All of a script's systems, and not only the first.
        Invalid = 2,    ///< An effect that loads with errors, which are only printed.
        Wind = 4        ///< A wind field, for which it has no scene.
    };

    /// Loads a file, prints its warnings, and throws Failure for errors. If `system` is not empty, only the systems of
    /// that name are kept.
    explicit Input(const std::string& file, const std::string& system = {}, unsigned int takes = 0);

    /// Returns the node's name, or else its effect's, or else the file's.
    std::string nameOf(const osgParticleLesson::ParticleNode& node) const;

    /// Runs the scene's update traversal at that simulation time, as a viewer would.
    void update(double time) const;

    /// Prints the node's diagnostics that have not been printed yet.
    void printNewDiagnostics(const osgParticleLesson::ParticleNode& node) const;

    double previewTime() const;

    std::string path;
    osg::ref_ptr<osg::FrameStamp> stamp = new osg::FrameStamp;
    osg::ref_ptr<osg::Object> object;
    osg::ref_ptr<osg::Node> scene;
    std::vector<osg::ref_ptr<osgParticleLesson::ParticleNode>> systems;
    bool hasWarnings = false;
    bool hasBrokenSystems = false; ///< Whether some systems of a script failed to load while others loaded.

private:
    mutable std::set<std::string> _printed;
};

} // namespace particleTools
