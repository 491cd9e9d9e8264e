#pragma once

#include <osgDB/FileNameUtils>
#include <osgDB/Registry>

namespace osgParticleLesson {

inline bool isNativeFile(const std::string& path) {
    const std::string extension = osgDB::getLowerCaseFileExtension(path);
    return extension == "osgt" || extension == "osgb" || extension == "osgx";
}

/// The options with which osgDB's own plugin reads or writes `path` as a stream. Null unless it is .osgt, .osgb or
/// .osgx.
inline osg::ref_ptr<osgDB::Options> streamOptions(const std::string& path, const osgDB::Options* given) {
    const std::string extension = osgDB::getLowerCaseFileExtension(path);
    if (!isNativeFile(path)) return nullptr;
    if (!given) given = osgDB::Registry::instance()->getOptions();
    osg::ref_ptr options = given ? given->cloneOptions() : new osgDB::Options;
    options->getDatabasePathList().push_front(osgDB::getFilePath(path));
    options->setPluginStringData("fileType", extension == "osgt" ? "Ascii" : extension == "osgx" ? "XML" : "Binary");
    return options;
}

/// osgDB writes a state set's defines to XML in a way that makes its reader lose the rest of the scene.
inline bool hasUnreadableDefines(const osgDB::Options& options, const std::string& bytes) {
    return options.getPluginStringData("fileType") == "XML" && bytes.find("<DefineList ") != std::string::npos;
}

/// osgDB's own plugin for those formats, or null.
inline osgDB::ReaderWriter* nativePlugin() { return osgDB::Registry::instance()->getReaderWriterForExtension("osgt"); }

inline constexpr const char* nativePluginMissing = "OpenSceneGraph's plugin osgdb_osg is not installed";

} // namespace osgParticleLesson
