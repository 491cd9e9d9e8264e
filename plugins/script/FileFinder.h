#pragma once

#include <osgDB/Options>

#include <map>
#include <string>
#include <vector>

namespace osgParticleLesson::importers {

/// Finds files by their bare names in any letter case, as Ogre's resource system does on Windows. It looks beside a
/// script and two folders down, then in the usual neighbours of its folder, and then along osgDB's paths.
class FileFinder {
public:
    FileFinder(const std::string& script, const osgDB::Options* options);

    /// Returns the file's path, or an empty string. The name is tried relative to the script first, and then without
    /// its folders.
    std::string find(std::string name);
    /// Returns all the files with an extension, the nearest first. `extension` is in lower case, with its dot.
    std::vector<std::string> findAll(const std::string& extension);

private:
    void list();

    std::vector<std::string> _folders;
    bool _isListed = false;
    std::vector<std::string> _files;
    std::map<std::string, std::size_t> _byName;
};

} // namespace osgParticleLesson::importers
