#pragma once

#include <osg/Config>
#include <osgDB/ConvertUTF>

#include <filesystem>
#include <string>

namespace osgParticleLesson::internal {

/// The path that osgDB would open for `name`. On Windows, names are UTF-8 if OpenSceneGraph was built with
/// `OSG_USE_UTF8_FILENAME`, and are otherwise in the program's code page. Elsewhere they are the system's own bytes.
inline std::filesystem::path toPath(const std::string& name) {
#if !defined(_WIN32)
    return name;
#elif defined(OSG_USE_UTF8_FILENAME)
    return osgDB::convertUTF8toUTF16(name);
#else
    return osgDB::convertUTF8toUTF16(osgDB::convertStringFromCurrentCodePageToUTF8(name));
#endif
}

/// The name by which osgDB opens `path`. It has forward slashes, so a saved name opens on every platform.
inline std::string fromPath(const std::filesystem::path& path) {
#if !defined(_WIN32)
    return path.string();
#elif defined(OSG_USE_UTF8_FILENAME)
    return osgDB::convertUTF16toUTF8(path.generic_wstring());
#else
    return osgDB::convertStringFromUTF8toCurrentCodePage(osgDB::convertUTF16toUTF8(path.generic_wstring()));
#endif
}

} // namespace osgParticleLesson::internal
