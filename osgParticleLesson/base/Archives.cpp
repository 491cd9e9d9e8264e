#include "base/Archives.h"

#include <osgDB/FileNameUtils>
#include <osgDB/FileUtils>
#include <osgDB/Registry>

namespace osgParticleLesson {

std::optional<ArchivePath> ArchivePath::of(const std::string& path) {
    const std::string ended = osgDB::convertFileNameToUnixStyle(path) + "/";
    for (const std::string& extension : osgDB::Registry::instance()->getArchiveExtensions()) {
        const std::size_t dot = ended.find("." + extension + "/");
        if (dot == std::string::npos) continue;
        const std::size_t end = dot + 1 + extension.size();
        if (osgDB::fileType(path.substr(0, end)) != osgDB::DIRECTORY)
            return ArchivePath{path.substr(0, end),
                               end < path.size() ? ended.substr(end + 1, path.size() - end - 1) : ""};
    }
    return std::nullopt;
}

osg::ref_ptr<osgDB::Archive> ArchivePath::open() const {
    const osgDB::ReaderWriter* const reader =
        osgDB::Registry::instance()->getReaderWriterForExtension(osgDB::getLowerCaseFileExtension(archive));
    if (!reader) return nullptr;
    return reader->openArchive(archive, osgDB::ReaderWriter::READ).getArchive();
}

} // namespace osgParticleLesson
