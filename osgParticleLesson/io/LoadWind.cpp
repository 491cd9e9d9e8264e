#include "io/Encoding.h"

#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/WindField.h>
#include <osgParticleLesson/internal/Plugins.h>

namespace osgParticleLesson {
namespace {

/// osgDB finds a plugin by a file's extension, and one plugin reads all of these.
const bool hasWindAliases = [] {
    for (const char* extension : internal::forecastExtensions)
        osgDB::Registry::instance()->addFileExtensionAlias(extension, "wind");
    return true;
}();

LoadResult loadForecast(const std::string& path, const osgDB::Options* options) {
    LoadResult loaded;
    osgDB::ReaderWriter* const plugin = osgDB::Registry::instance()->getReaderWriterForExtension("wind");
    const internal::DiagnosticCollector collector(loaded.diagnostics);
    osgDB::ReaderWriter::ReadResult result =
        plugin ? plugin->readObject(path + ".wind", options)
               : std::string("GRIB and NetCDF files need the plugin osgdb_wind, which is not installed");
    loaded.object = result.getObject();
    if (!loaded.object && !hasErrors(loaded.diagnostics))
        loaded.diagnostics.push_back({Diagnostic::Severity::Error, result.message(), path, 0});
    return loaded;
}

} // namespace

LoadResult loadWindField(const std::string& path, const osgDB::Options* options) {
    if (!isNativeFile(path)) return loadForecast(path, options);
    LoadResult loaded = loadFile(path, options);
    if (!loaded.object || dynamic_cast<WindField*>(loaded.object.get())) return loaded;
    return {nullptr,
            {{Diagnostic::Severity::Error,
              "it holds no wind field, but an object of the class " + internal::cite(loaded.object->className()), path,
              0}}};
}

} // namespace osgParticleLesson
