#pragma once

#include <osgDB/FileNameUtils>
#include <osgDB/ObjectWrapper>
#include <osgDB/Registry>

#include <string_view>

namespace osgParticleLesson {

inline bool isGzipped(const std::string& path) { return osgDB::getLowerCaseFileExtension(path) == "gz"; }

/// Returns the file's extension in lower case. For a name that ends with .gz, it is the extension before that.
inline std::string formatOf(const std::string& path) {
    return osgDB::getLowerCaseFileExtension(isGzipped(path) ? osgDB::getNameLessExtension(path) : path);
}

inline bool isNativeFile(const std::string& path) {
    const std::string format = formatOf(path);
    return format == "osgt" || format == "osgb" || format == "osgx";
}

/// A copy of the options, or of osgDB's own if they are null.
inline osg::ref_ptr<osgDB::Options> copyOf(const osgDB::Options* options) {
    if (!options) options = osgDB::Registry::instance()->getOptions();
    return options ? options->cloneOptions() : new osgDB::Options;
}

/// The options with which osgDB's own plugin reads or writes a native file as a stream.
inline osg::ref_ptr<osgDB::Options> streamOptions(const std::string& path, const osgDB::Options* given) {
    const std::string format = formatOf(path);
    osg::ref_ptr options = copyOf(given);
    options->getDatabasePathList().push_front(osgDB::getFilePath(path));
    options->setPluginStringData("fileType", format == "osgt" ? "Ascii" : format == "osgx" ? "XML" : "Binary");
    return options;
}

/// Whether the bytes start as an .osgb file does, in either byte order.
inline bool isBinary(std::string_view bytes) {
    return bytes.substr(0, 2) == "\xA1\x0E" || bytes.substr(0, 2) == "\x6C\x91";
}

/// Appends what the stream holds in gzip's format. False if that is damaged or cut short.
inline bool gunzip(std::istream& stream, std::string& bytes) {
    osgDB::BaseCompressor* const zlib = osgDB::Registry::instance()->getObjectWrapperManager()->findCompressor("zlib");
    return zlib && zlib->decompress(stream, bytes);
}

/// osgDB writes a state set's defines to XML in a way that makes its reader lose the rest of the scene.
inline bool hasUnreadableDefines(const osgDB::Options& options, const std::string& bytes) {
    return options.getPluginStringData("fileType") == "XML" && bytes.find("<DefineList ") != std::string::npos;
}

/// Returns osgDB's own plugin for .osgt, .osgb and .osgx, or null.
inline osgDB::ReaderWriter* nativePlugin() { return osgDB::Registry::instance()->getReaderWriterForExtension("osgt"); }

inline constexpr const char* nativePluginMissing = "OpenSceneGraph's plugin osgdb_osg is not installed";

} // namespace osgParticleLesson
