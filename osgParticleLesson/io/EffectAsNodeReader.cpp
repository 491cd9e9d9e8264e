#include "io/Encoding.h"
#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/Scene.h>

#include <osgDB/FileNameUtils>
#include <osgDB/FileUtils>
#include <osgDB/Registry>
#include <osgDB/fstream>

namespace osgParticleLesson {
namespace {

/// Whether the file's header says that its root is an object, and so not a scene or an image.
bool holdsPlainObject(const std::string& path) {
    constexpr std::size_t binaryTypeOffset = 8;
    constexpr char binaryObjectType = 3;
    std::string start(96, '\0');
    osgDB::ifstream(path.c_str(), std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
    if (osgDB::getLowerCaseFileExtension(path) == "osgb") return start[binaryTypeOffset] == binaryObjectType;
    return start.find("#Ascii Object") != std::string::npos || start.find("<Object") != std::string::npos;
}

/// osgDB's own reader gives no node for a file whose root is an Effect or an EmitterConfig, and then asks this one.
class EffectAsNodeReader : public osgDB::ReaderWriter {
public:
    const char* className() const override { return "osgParticleLesson effects as nodes"; }

    // It claims no extension, or osgDB would take it for the reader of these formats and never load its own.
    ReadResult readNode(const std::string& name, const Options* options) const override {
        if (!isNativeFile(name)) return ReadResult::FILE_NOT_HANDLED;
        const std::string path = osgDB::findDataFile(name, options);
        if (path.empty() || !holdsPlainObject(path)) return ReadResult::FILE_NOT_HANDLED;
        const LoadResult loaded = loadFile(path, options);
        if (!loaded.object) return toString(loaded.diagnostics);
        const osg::ref_ptr<osg::Node> node = makeNode(loaded.object);
        return node ? ReadResult(node) : ReadResult(ReadResult::FILE_NOT_HANDLED);
    }
};

const osgDB::RegisterReaderWriterProxy<EffectAsNodeReader> effectAsNodeReader;

} // namespace
} // namespace osgParticleLesson

extern "C" void osgdb_osgparticlelesson_nodes() {}
