#pragma once

#include <osgParticleLesson/Scene.h>

#include <set>

namespace particleTools {

/// A loaded file, and the systems in it: its particle nodes.
struct Input {
    /// Prints warnings, and throws Failure for errors. If `system` is not empty, only those of that name are kept. A
    /// script gives its first system, unless it `takesAll`.
    explicit Input(const std::string& file, const std::string& system = {}, bool takesAll = false);

    /// The node's name, or its effect's, or the file's.
    std::string nameOf(const osgParticleLesson::ParticleNode& node) const;

    /// Runs the scene's update traversal at that simulation time, as a viewer would.
    void update(double time) const;

    /// Prints what has gone wrong since the file was loaded, each thing once.
    void printNewDiagnostics(const osgParticleLesson::ParticleNode& node) const;

    double previewTime() const;

    std::string path;
    osg::ref_ptr<osg::FrameStamp> stamp = new osg::FrameStamp;
    osg::ref_ptr<osg::Object> object;
    osg::ref_ptr<osg::Node> scene;
    std::vector<osg::ref_ptr<osgParticleLesson::ParticleNode>> systems;
    bool hasWarnings = false;
    bool hasBrokenSystems = false; ///< Beside those that it has.

private:
    mutable std::set<std::string> _printed;
};

} // namespace particleTools
