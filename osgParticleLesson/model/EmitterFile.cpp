#include "model/EmitterFile.h"

#include "base/Archives.h"
#include "model/Images.h"
#include "model/Mesh.h"

#include <osgParticleLesson/internal/Paths.h>
#include <osgParticleLesson/internal/Plugins.h>

#include <osgDB/FileNameUtils>
#include <osgDB/FileUtils>
#include <osgDB/Registry>
#include <osgDB/fstream>

#include <algorithm>
#include <filesystem>
#include <mutex>
#include <utility>

namespace osgParticleLesson {
namespace {

namespace fs = std::filesystem;
using internal::fromPath;
using internal::toPath;

bool namesFiles(const Configurable& object) {
    return std::any_of(object.getValues().begin(), object.getValues().end(), [&](const auto& field) {
        const PropertyInfo* const info = field.second.text.empty() ? nullptr : object.findProperty(field.first);
        return info && EmitterFile::kindOf(*info, field.second);
    });
}

/// osgDB tells a reader which archive its file is in, but not the folder within it. So if no member has exactly this
/// name, the only member whose path ends with it is used. Returns an empty string if there is none, or several.
std::string findMember(const osgDB::Archive& archive, const std::string& name) {
    if (archive.fileExists(name)) return name;
    osgDB::Archive::FileNameList members;
    archive.getFileNames(members);
    const std::string ending = "/" + name;
    const auto isOther = [&](const std::string& member) {
        return member.size() < ending.size() ||
               member.compare(member.size() - ending.size(), ending.size(), ending) != 0;
    };
    members.erase(std::remove_if(members.begin(), members.end(), isOther), members.end());
    return members.size() == 1 ? members[0] : "";
}

} // namespace

/// The load options and the cache of files read, shared by all copies of a loaded emitter.
struct EmitterFile::Source {
    struct Read {
        osg::ref_ptr<const osg::Object> object;
        std::string pathBeside;
    };

    osg::ref_ptr<const osgDB::Options> options;
    std::mutex mutex;
    std::map<std::string, Read> reads;
    std::map<std::string, std::pair<std::string, LoadResult>> effects; ///< By name, each with its stamp.
};

std::optional<EmitterFile::Kind> EmitterFile::kindOf(const PropertyInfo& info, const Value& value) {
    if (value.text.empty() || value.geometry) return std::nullopt;
    if (info.type == PropertyInfo::Type::File && !isEmbeddedImage(value.text)) return Kind::Image;
    if (info.type == PropertyInfo::Type::Mesh && !isBuiltInShape(value.text)) return Kind::Model;
    if (info.type == PropertyInfo::Type::Effect) return Kind::Effect;
    return std::nullopt;
}

void EmitterFile::keepOptions(EmitterConfig& emitter, const osgDB::Options* options) {
    const auto moduleNamesFiles = [](const osg::ref_ptr<Module>& module) { return namesFiles(*module); };
    if (!namesFiles(emitter) &&
        std::none_of(emitter.getModules().begin(), emitter.getModules().end(), moduleNamesFiles))
        return;
    const osg::ref_ptr copy = options ? options->cloneOptions() : new osgDB::Options;
    // The options' object cache may come to hold the emitter, which would be a reference cycle.
    copy->setObjectCache(nullptr);
    copy->removePluginStringData("fileType");
    const auto source = std::make_shared<Source>();
    source->options = copy;
    emitter._fileSource = source;
}

EmitterFile::EmitterFile(const EmitterConfig& emitter, std::string name, Kind kind)
    : _name(std::move(name)), _kind(kind), _source(emitter._fileSource) {
    osgDB::Registry& registry = *osgDB::Registry::instance();
    auto* const source = static_cast<Source*>(emitter._fileSource.get());
    const osgDB::Options* const given = source ? source->options.get() : registry.getOptions();
    _options =
        kind == Kind::Image ? imageOptions(given) : osg::ref_ptr(given ? given->cloneOptions() : new osgDB::Options);
    const std::string& folder = emitter.getDirectory();
    if (!folder.empty()) _options->getDatabasePathList().push_front(folder);

    const fs::path joined = toPath(folder) / toPath(_name);
    const std::string beside =
        ArchivePath::of(fromPath(joined)) ? fromPath(joined.lexically_normal()) : fromPath(joined);
    _path = osgDB::findDataFile(_name, _options);
    if (!folder.empty() && osgDB::fileExists(beside)) _pathBeside = beside;
    if (_path.empty()) _path = _pathBeside;
    if (kind == Kind::Effect) {
        if (ArchivePath::of(beside) && _path.empty()) _inArchive = _pathBeside = beside;
        return;
    }
    const bool hasCallback = _options->getReadFileCallback() || registry.getReadFileCallback();
    if (!hasCallback && !ArchivePath::of(beside)) return;

    const std::string key = beside + '\0' + stamp();
    if (source) {
        const std::lock_guard lock(source->mutex);
        if (const auto known = source->reads.find(key); known != source->reads.end()) {
            _object = known->second.object;
            _pathBeside = known->second.pathBeside;
            return;
        }
    }
    _object = readFromArchive(beside);
    if (!_object && hasCallback) _object = read(_name);
    if (!source) return;
    const std::lock_guard lock(source->mutex);
    source->reads[key] = {_object, _pathBeside};
}

osg::ref_ptr<const osg::Object> EmitterFile::readFromArchive(const std::string& beside) {
    const std::optional<ArchivePath> path = ArchivePath::of(beside);
    const osg::ref_ptr<osgDB::Archive> archive = path ? path->open() : nullptr;
    const std::string member = archive ? findMember(*archive, path->member) : "";
    if (member.empty()) return nullptr;
    _pathBeside = path->archive + "/" + member;
    return read(member, archive);
}

osg::ref_ptr<const osg::Object> EmitterFile::read(const std::string& name, const osgDB::ReaderWriter* archive) const {
    osgDB::Registry& registry = *osgDB::Registry::instance();
    if (_kind == Kind::Model) {
        // Guards against infinite recursion when a model names itself as its own mesh.
        thread_local bool isReading = false;
        if (std::exchange(isReading, true)) return nullptr;
        const std::unique_ptr<bool, void (*)(bool*)> ending(&isReading, [](bool* flag) { *flag = false; });
        Diagnostics ofOtherEffects;
        const internal::DiagnosticCollector collector(ofOtherEffects);
        return (archive ? archive->readNode(name, _options) : registry.readNode(name, _options, false)).getNode();
    }
    osg::ref_ptr image = (archive ? archive->readImage(name, _options) : registry.readImage(name, _options)).getImage();
    if (!image || !image->valid()) return nullptr;
    std::string start(1024, '\0');
    osgDB::ifstream(_path.c_str(), std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
    const bool isCompressed = osgDB::getLowerCaseFileExtension(name) == "gz";
    if (!storesTopRowFirst(osgDB::getLowerCaseFileExtension(isCompressed ? osgDB::getNameLessExtension(name) : name),
                           start))
        return image;

    // Copied before it is changed, because the object cache may share the image with the host.
    image = new osg::Image(*image);
    image->setOrigin(osg::Image::TOP_LEFT);
    return image;
}

/// Text that changes when the file on the disk does: its path, size and time of change.
std::string EmitterFile::stamp() const {
    std::error_code error;
    const fs::path path = fs::canonical(toPath(_path), error);
    if (error) return _path;
    return fromPath(path) + '\0' + std::to_string(fs::file_size(path, error)) + ' ' +
           std::to_string(static_cast<long long>(fs::last_write_time(path, error).time_since_epoch().count()));
}

std::string EmitterFile::identity() const {
    if (!_object) return stamp();
    if (_kind == Kind::Model) return gatherMesh(*readModel()).digest();
    const osg::Image& image = *_object->asImage();
    const std::string_view bytes(reinterpret_cast<const char*>(image.data()), image.getImageSizeInBytes());
    std::string text = std::to_string(std::hash<std::string_view>()(bytes));
    for (const std::int64_t number : std::initializer_list<std::int64_t>{image.s(), image.t(), image.getPixelFormat(),
                                                                         image.getDataType(), image.getOrigin()})
        text += ' ' + std::to_string(number);
    return text;
}

std::size_t EmitterFile::size() const {
    if (_object)
        return _kind == Kind::Model ? gatherMesh(*readModel()).bytes() : _object->asImage()->getImageSizeInBytes();
    std::error_code error;
    const std::uintmax_t bytes = fs::file_size(toPath(_path), error);
    return error ? 0 : bytes;
}

osg::ref_ptr<const osg::Image> EmitterFile::readImage() const {
    const osg::ref_ptr<const osg::Object> object = _object || _path.empty() ? _object : read(_path);
    return object ? object->asImage() : nullptr;
}

LoadResult EmitterFile::readEffect() const {
    auto* const source = static_cast<Source*>(_source.get());
    const std::string key = _name + '\0' + stamp();
    if (source) {
        const std::lock_guard lock(source->mutex);
        if (const auto known = source->effects.find(_name);
            known != source->effects.end() && known->second.first == key)
            return known->second.second;
    }
    LoadResult loaded = loadFile(!_path.empty() ? _path : !_inArchive.empty() ? _inArchive : _name, _options);
    if (!source || !loaded.object) return loaded;
    const std::lock_guard lock(source->mutex);
    source->effects[_name] = {key, loaded};
    return loaded;
}

osg::ref_ptr<const osg::Node> EmitterFile::readModel() const {
    const osg::ref_ptr<const osg::Object> object = _object || _path.empty() ? _object : read(_path);
    return object ? object->asNode() : nullptr;
}

} // namespace osgParticleLesson
