#pragma once

#include <osgDB/Archive>

#include <optional>
#include <string>

namespace osgParticleLesson {

/// A path such as `effects.osga/fire/flame.png`, split into the archive and the member within it.
struct ArchivePath {
    /// Returns nothing unless a component of the path has an archive's extension and is not a folder.
    static std::optional<ArchivePath> of(const std::string& path);

    /// Opens the archive afresh. osgDB's own copy may be in the middle of reading an effect, and cannot read two files
    /// at once. Null if it cannot be opened.
    osg::ref_ptr<osgDB::Archive> open() const;

    std::string archive;
    std::string member; ///< Empty for the archive itself.
};

} // namespace osgParticleLesson
