#include "io/Body.h"
#include "io/Encoding.h"
#include "io/TextCheck.h"

#include <osgParticleLesson/Files.h>

#include <osgDB/FileUtils>
#include <osgDB/fstream>

#include <cerrno>
#include <osgParticleLesson/experimental/Plugins.h>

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
    std::string text(std::istreambuf_iterator<char>(file), {});
    if (text.empty()) return std::string("it is empty");
    const std::string encoding = options.getPluginStringData("fileType");
    if (encoding == "XML" && !endsItsRoot(text)) return std::string("it is cut short, or is not an .osgx file");
    if (hasUnreadableDefines(options, text))
        diagnostics.push_back({Diagnostic::Severity::Warning,
                               "osgDB misreads the defines in .osgx, and may lose what follows them",
                               {},
                               0});
    if (encoding == "Ascii") {
        std::optional<std::string> checked = checkText(std::move(text), diagnostics);
        if (!checked) return ReadResult::ERROR_IN_READING_FILE;
        text = std::move(*checked);
    }
    if (!nativePlugin()) return std::string(nativePluginMissing);
    NumberedStream stream(text, encoding == "Ascii" ? 1 : 0);
    // Some of osgDB's loops never look for the end of their input.
    if (encoding == "Ascii") stream.exceptions(std::ios::failbit);
    options.setPluginData(experimental::diagnosticsKey, &diagnostics);
    ReadResult result;
    try {
        result = nativePlugin()->readObject(stream, &options);
    } catch (const std::ios::failure&) {
        result = std::string("osgDB expects more than the file holds; a count is wrong or a value is missing");
    }
    // Paged nodes keep these options for later reads.
    options.removePluginData(experimental::diagnosticsKey);
    if (result.notHandled() || (result.success() && !result.validObject()))
        return std::string("it holds nothing that osgDB can read");
    return result;
}

ReadResult readOther(const std::string& path, const osgDB::Options* given, Diagnostics& diagnostics) {
    osgDB::Registry& registry = *osgDB::Registry::instance();
    if (!given) given = registry.getOptions();
    const osg::ref_ptr options = given ? given->cloneOptions() : new osgDB::Options;
    options->setPluginData(experimental::diagnosticsKey, &diagnostics);
    options->setPluginStringData("effectOnly", "true");
    // The importer knows scripts by their content, which osgDB's search by extension would miss.
    osgDB::ReaderWriter* const importer = registry.getReaderWriterForExtension("particle");
    ReadResult result = importer ? importer->readObject(path, options) : ReadResult();
    options->removePluginData(experimental::diagnosticsKey);
    if (result.notHandled()) result = registry.readNode(path, given, false);
    if (result.validObject() || result.error()) return result;
    return std::string("no osgDB plugin reads it as a scene; effects are kept in .osgt, .osgb and .osgx files");
}

ReadResult readAnyFile(const std::string& name, const osgDB::Options* options, Diagnostics& diagnostics) {
    const std::string path = osgDB::findDataFile(name, options);
    if (path.empty()) return std::string("no such file");
    if (osgDB::fileType(path) == osgDB::DIRECTORY) return std::string("it is a folder, not a file");
    if (const osg::ref_ptr<osgDB::Options> native = streamOptions(path, options)) {
        const ReadResult result = readNative(path, *native, diagnostics);
        return hasErrors(diagnostics) ? ReadResult::ERROR_IN_READING_FILE : result;
    }
    return readOther(path, options, diagnostics);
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
