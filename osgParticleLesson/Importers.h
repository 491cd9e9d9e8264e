#pragma once

#include <osgParticleLesson/Files.h>

#include <osg/NodeVisitor>

/// @file
/// The importers are a library of their own, `osgParticleLesson::Importers`, which links osgParticle. It also holds the
/// reader of Ogre and Particle Universe scripts. See docs/importing.md.

namespace osgParticleLesson {

/// Replaces the osgParticle systems at and below each node that accepts it with ParticleNodes, in place. Use it while
/// no other thread traverses that graph. A system that it cannot convert is left as it is, with a warning.
class OSGPARTICLELESSON_IMPORTERS_EXPORT OsgParticleConverter : public osg::NodeVisitor {
public:
    /// Give it to the scene's accept().
    OsgParticleConverter();
    META_NodeVisitor(osgParticleLesson, OsgParticleConverter);

    /// Converts all that is at and below `root`.
    void apply(osg::Node& root) override;
    using osg::NodeVisitor::apply;

    /// The warnings so far.
    const Diagnostics& getDiagnostics() const { return _diagnostics; }

private:
    Diagnostics _diagnostics;
};

/// As loadFile(), and then converts any osgParticle systems.
OSGPARTICLELESSON_IMPORTERS_EXPORT LoadResult importFile(const std::string& path,
                                                         const osgDB::Options* options = nullptr);

} // namespace osgParticleLesson
