#include "base/Archives.h"
#include "io/Body.h"
#include "io/Encoding.h"
#include "io/TextCheck.h"

#include <osgParticleLesson/Files.h>

#include <osgDB/FileUtils>
#include <osgDB/fstream>

#include <cerrno>
#include <osgParticleLesson/internal/Plugins.h>

namespace osgParticleLesson {
namespace {

using ReadResult = osgDB::ReaderWriter::ReadResult;

/// osgDB's XML parser does not notice that a file is cut short.
bool endsItsRoot(const std::string& xml) {
    const std::size_t last = xml.rfind("</");
    return last != std::string::npos &&
           (xml.compare(last, 9, "</Object>") == 0 || xml.compare(last, 8, "</Scene>") == 0);
}

ReadResult readNative(const std::string& path, osgDB::Options& options, Diagnostics& diagnostics) {
    osgDB::ifstream file(path.c_str(), std::ios::binary);
    if (!file) return "cannot open it: " + std::generic_category().message(errno);
    std::string text;
    if (!isGzipped(path)) text.assign(std::istreambuf_iterator<char>(file), {});
    else if (!gunzip(file, text)) return std::string("it is damaged or cut short, or was not made by gzip");
    if (text.empty()) return std::string("it is empty");

    // osgDB writes the binary form into a .gz, whatever the extension before that.
    if (isGzipped(path) && isBinary(text)) options.setPluginStringData("fileType", "Binary");
    const std::string encoding = options.getPluginStringData("fileType");
    if (std::string why = encoding == "Binary" ? "" : findEncodingProblem(text, encoding == "XML"); !why.empty()) {
        diagnostics.push_back({Diagnostic::Severity::Error, std::move(why), {}, 1});
        return ReadResult::ERROR_IN_READING_FILE;
    }
    if (encoding == "XML" && !endsItsRoot(text)) return std::string("it is cut short, or is not an .osgx file");
    if (hasUnreadableDefines(options, text))
        diagnostics.push_back({Diagnostic::Severity::Warning,
                               "osgDB misreads the defines in .osgx, and may lose what follows them",
                               {},
                               0});
    if (encoding == "Ascii") {
        std::optional<std::string> checked = checkText(std::move(text), diagnostics);
        if (!checked || hasErrors(diagnostics)) return ReadResult::ERROR_IN_READING_FILE;
        text = std::move(*checked);
    }
    if (!nativePlugin()) return std::string(nativePluginMissing);
    NumberedStream stream(text, encoding == "Ascii" ? 1 : 0);
    // Some of osgDB's loops never test for the end of input, so the stream throws there.
    if (encoding == "Ascii") stream.exceptions(std::ios::failbit);
    ReadResult result;
    try {
        result = nativePlugin()->readObject(stream, &options);
    } catch (const std::ios::failure&) {
        result = std::string("osgDB expects more than the file holds; a count is wrong or a value is missing");
    }
    if (result.notHandled() || (result.success() && !result.validObject()))
        return std::string("it holds nothing that osgDB can read");
    return result;
}

ReadResult readOther(const std::string& path, const osgDB::Options& options) {
    osgDB::Registry& registry = *osgDB::Registry::instance();
    // osgDB's gz plugin crashes if nothing reads what is inside.
    if (isGzipped(path) && !registry.getReaderWriterForExtension(formatOf(path)))
        return std::string("no osgDB plugin reads the extension before its .gz");
    const osg::ref_ptr forImporter = options.cloneOptions();
    forImporter->setPluginStringData("effectOnly", "true");
    // The importer knows scripts by their content, which osgDB's search by extension would miss.
    osgDB::ReaderWriter* const importer = registry.getReaderWriterForExtension("particle");
    ReadResult result = importer ? importer->readObject(path, forImporter) : ReadResult();
    if (result.notHandled()) result = registry.readNode(path, &options, false);
    if (result.validObject() || result.error()) return result;
    return std::string("no osgDB plugin reads it as a scene; effects are kept in .osgt, .osgb and .osgx files");
}

/// Reads a name that is not a file on the disk: a member of an archive, or what a host's callback supplies.
ReadResult readIndirectly(const std::string& name, osgDB::Options& options) {
    osgDB::Registry& registry = *osgDB::Registry::instance();
    if (isGzipped(name) && !registry.getReaderWriterForExtension(formatOf(name))) return std::string("no such file");
    const std::optional<ArchivePath> path = ArchivePath::of(name);
    if (path) options.setPluginStringData(archiveFolderKey, osgDB::getFilePath(path->member));
    ReadResult result = registry.readObject(name, &options, false);
    if (!result.validObject() && !isNativeFile(name)) result = registry.readNode(name, &options, false);
    if (result.validObject() || (path && result.error())) return result;
    return std::string(path ? "no such archive, or no such file in it" : "no such file");
}

ReadResult readAnyFile(const std::string& name, const osgDB::Options* given, Diagnostics& diagnostics) {
    // A node from the object cache would be shared, and may have played already.
    const osg::ref_ptr options = copyOf(given);
    options->setObjectCacheHint(static_cast<osgDB::Options::CacheHintOptions>(
        options->getObjectCacheHint() & ~(osgDB::Options::CACHE_NODES | osgDB::Options::CACHE_OBJECTS)));
    const internal::DiagnosticCollector collector(diagnostics);

    const std::string path = osgDB::findDataFile(name, options);
    if (path.empty())
        return osgDB::containsServerAddress(name) ? std::string("no such file") : readIndirectly(name, *options);
    if (osgDB::fileType(path) == osgDB::DIRECTORY) return std::string("it is a folder, not a file");
    if (const std::optional<ArchivePath> whole = ArchivePath::of(path)) {
        const osg::ref_ptr<osgDB::Archive> archive = whole->open();
        if (!archive) return std::string("it is not an archive that osgDB can open");
        return readIndirectly(path + "/" + archive->getMasterFileName(), *options);
    }
    if (std::count(internal::forecastExtensions.begin(), internal::forecastExtensions.end(), formatOf(path)) > 0) {
        LoadResult forecast = loadWindField(path, options);
        diagnostics = std::move(forecast.diagnostics);
        return forecast.object.get();
    }
    if (!isNativeFile(path)) return readOther(path, *options);
    return readNative(path, *streamOptions(path, options), diagnostics);
}

} // namespace

LoadResult loadFile(const std::string& path, const osgDB::Options* options) {
    LoadResult loaded;
    ReadResult result;
    try {
        result = readAnyFile(path, options, loaded.diagnostics);
    } catch (const std::exception& error) {
        result = "it is damaged, or too large for memory (" + std::string(error.what()) + ")";
    }
    if (!result.validObject() && !hasErrors(loaded.diagnostics))
        loaded.diagnostics.push_back({Diagnostic::Severity::Error, result.message(), {}, 0});
    loaded.object = result.getObject();
    for (Diagnostic& diagnostic : loaded.diagnostics)
        if (diagnostic.file.empty()) diagnostic.file = path;
    return loaded;
}

} // namespace osgParticleLesson
