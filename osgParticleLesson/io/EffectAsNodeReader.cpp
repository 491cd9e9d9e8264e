#include "base/Archives.h"
#include "io/Encoding.h"
#include "io/NodeText.h"

#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/Scene.h>
#include <osgParticleLesson/internal/Plugins.h>

#include <osgDB/FileUtils>
#include <osgDB/fstream>

#include <algorithm>
#include <utility>

namespace osgParticleLesson {
namespace {

/// Whether the start of a native file shows that its root may be one of our objects.
bool mayHoldOurRoot(const std::string& path) {
    std::string start(4096, '\0');
    osgDB::ifstream(path.c_str(), std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
    if (isGzipped(path)) {
        std::istringstream compressed(std::exchange(start, {}));
        gunzip(compressed, start);
    }

    // The name of a binary file's root may be compressed, but its header tells an object from a scene or an image.
    constexpr std::size_t typeOffset = 8;
    constexpr char objectType = 3;
    if (isBinary(start))
        return start.size() > typeOffset + 3 && start[typeOffset] + start[typeOffset + 3] == objectType;

    // UTF-16 text is recognised too, so that its message is shown.
    start.erase(std::remove(start.begin(), start.end(), '\0'), start.end());
    start = withoutComments(withLineFeeds(std::move(start)));
    return start.find("osgParticleLesson") < start.find('{');
}

/// Reads a file whose root is an Effect or an EmitterConfig as a node, which osgDB's own readers cannot. osgDB tries
/// this reader after its own, or before them in a program that links the library.
class EffectAsNodeReader : public osgDB::ReaderWriter {
public:
    const char* className() const override { return "osgParticleLesson effects as nodes"; }

    // It claims no extension, or osgDB would take it for the reader of these formats and never load its own.
    ReadResult readNode(const std::string& name, const Options* options) const override {
        const std::optional<ArchivePath> inArchive = ArchivePath::of(name);
        if (inArchive && inArchive->member.empty()) return readMasterFile(name, options);
        if (!isNativeFile(name) || osgDB::containsServerAddress(name)) return ReadResult::FILE_NOT_HANDLED;
        const std::string path = osgDB::findDataFile(name, options);
        if (!path.empty()) return mayHoldOurRoot(path) ? load(path, options, true) : ReadResult::FILE_NOT_HANDLED;

        // The file may be in an archive that the name leads to, or in one that is already open.
        return load(name, options, inArchive.has_value());
    }

private:
    /// An archive's own name stands for its first file.
    static ReadResult readMasterFile(const std::string& name, const Options* options) {
        const osg::ref_ptr<osgDB::Archive> archive = ArchivePath{osgDB::findDataFile(name, options), {}}.open();
        if (!archive || !isNativeFile(archive->getMasterFileName())) return ReadResult::FILE_NOT_HANDLED;
        const ReaderWriter* const own =
            osgDB::Registry::instance()->getReaderWriterForExtension(osgDB::getLowerCaseFileExtension(name));
        const ReadResult result = own->readNode(name, options);
        return result.notHandled() ? load(name, options, true) : result;
    }

    static ReadResult load(const std::string& name, const Options* options, bool explainsFailure) {
        // Guards against recursion: a host's callback may implement readObject() by calling readNode().
        thread_local std::vector<std::string> loading;
        if (std::find(loading.begin(), loading.end(), name) != loading.end()) return ReadResult::FILE_NOT_HANDLED;
        loading.push_back(name);
        LoadResult loaded = loadFile(name, options);
        loading.pop_back();
        if (!loaded.object && explainsFailure) return toString(loaded.diagnostics);
        const osg::ref_ptr<osg::Node> node = makeNode(loaded.object);
        if (!node) return ReadResult::FILE_NOT_HANDLED;

        for (Diagnostic each :
             node == loaded.object ? Diagnostics() : findUnreadableImages(static_cast<ParticleNode&>(*node))) {
            each.file = name;
            loaded.diagnostics.push_back(std::move(each));
        }
        internal::reportFileDiagnostics(loaded.diagnostics, true);
        internal::noteRead(*node, options);
        return node.get();
    }
};

const osgDB::RegisterReaderWriterProxy<EffectAsNodeReader> effectAsNodeReader;

} // namespace
} // namespace osgParticleLesson

extern "C" void osgdb_osgparticlelesson_nodes() {}
