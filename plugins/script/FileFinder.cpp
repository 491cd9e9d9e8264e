#include "script/FileFinder.h"

#include "common/Text.h"

#include <osgParticleLesson/internal/Paths.h>

#include <osgDB/FileNameUtils>
#include <osgDB/Registry>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <set>
#include <utility>

namespace osgParticleLesson::importers {

namespace fs = std::filesystem;
using internal::fromPath;
using internal::toPath;

FileFinder::FileFinder(const std::string& script, const osgDB::Options* options) {
    std::error_code ignored;
    const fs::path folder = fs::absolute(toPath(script), ignored).lexically_normal().parent_path();
    _folders.push_back(fromPath(folder));
    for (const char* neighbour : {"materials", "Materials", "textures", "Textures", "models", "Models"})
        for (const fs::path& above : {folder.parent_path(), folder.parent_path().parent_path()})
            _folders.push_back(fromPath(above / neighbour));
    if (options)
        _folders.insert(_folders.end(), options->getDatabasePathList().begin(), options->getDatabasePathList().end());
    const osgDB::FilePathList& shared = osgDB::Registry::instance()->getDataFilePathList();
    _folders.insert(_folders.end(), shared.begin(), shared.end());
}

void FileFinder::list() {
    // A script in a home folder must not start a search of everything there.
    constexpr std::size_t mostEntries = 20000;
    constexpr int deepest = 2;
    if (std::exchange(_isListed, true)) return;
    std::set<fs::path> seen;
    std::error_code error;
    for (const std::string& top : _folders) {
        std::deque<std::pair<fs::path, int>> waiting{
            {fs::absolute(toPath(top.empty() ? "." : top), error).lexically_normal(), 0}};
        for (std::size_t listed = 0; !waiting.empty() && listed < mostEntries; waiting.pop_front()) {
            const auto [folder, depth] = waiting.front();
            std::vector<fs::directory_entry> entries;
            if (seen.insert(folder).second)
                for (fs::directory_iterator each(folder, error); !error && each != fs::directory_iterator();
                     each.increment(error))
                    entries.push_back(*each);
            std::sort(entries.begin(), entries.end());
            listed += entries.size();
            for (const fs::directory_entry& entry : entries) {
                if (depth < deepest && entry.is_directory(error)) waiting.emplace_back(entry.path(), depth + 1);
                if (!entry.is_regular_file(error)) continue;
                _byName.emplace(convertToLowerCase(fromPath(entry.path().filename())), _files.size());
                _files.push_back(fromPath(entry.path()));
            }
        }
    }
}

std::string FileFinder::find(std::string name) {
    std::replace(name.begin(), name.end(), '\\', '/');
    std::error_code ignored;
    if (const fs::path beside = toPath(_folders[0]) / toPath(name); fs::is_regular_file(beside, ignored))
        return fromPath(beside.lexically_normal());
    list();
    const auto found = _byName.find(convertToLowerCase(osgDB::getSimpleFileName(name)));
    return found == _byName.end() ? "" : _files[found->second];
}

std::vector<std::string> FileFinder::findAll(const std::string& extension) {
    list();
    std::vector<std::string> found;
    std::copy_if(_files.begin(), _files.end(), std::back_inserter(found), [&](const std::string& path) {
        return convertToLowerCase(osgDB::getFileExtensionIncludingDot(path)) == extension;
    });
    return found;
}

} // namespace osgParticleLesson::importers
