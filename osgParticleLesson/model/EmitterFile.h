#pragma once

#include <osgParticleLesson/EmitterConfig.h>
#include <osgParticleLesson/Files.h>

#include <osg/Image>
#include <osg/Node>
#include <osgDB/Options>

#include <optional>

namespace osgParticleLesson {

/// A texture, a model or an effect that an emitter names. It is searched for in osgDB's usual order: beside the
/// emitter's own file (within an archive too), along the paths of the options that the emitter was loaded with, and
/// along osgDB's own paths.
///
/// A plain file is read lazily. A file in an archive, or one that a host's callback may supply, can be identified only
/// by its content, so it is read in the constructor, once for each load of the emitter.
class EmitterFile {
public:
    enum class Kind { Image, Model, Effect };

    /// The kind of file that a property's value names, or nothing if it names no file.
    static std::optional<Kind> kindOf(const PropertyInfo& info, const Value& value);

    /// Stores a copy of the options in the emitter, if it names any files. `options` may be null.
    static void keepOptions(EmitterConfig& emitter, const osgDB::Options* options);

    EmitterFile(const EmitterConfig& emitter, std::string name, Kind kind);

    bool exists() const { return _object || !_path.empty(); }

    /// The file's path, on disk or through an archive, if it was found relative to the emitter's folder; else empty.
    const std::string& pathBeside() const { return _pathBeside; }

    /// A cache key for the content: the path, size and modification time, or a hash if the file was read at once.
    std::string identity() const;

    /// The approximate size in bytes.
    std::size_t size() const;

    /// Both return null if the file cannot be read. The image's origin tells which way up it is.
    osg::ref_ptr<const osg::Image> readImage() const;
    osg::ref_ptr<const osg::Node> readModel() const;

    /// The object is null if it cannot be read. One that can is read once for each load of the emitter, until it
    /// changes.
    LoadResult readEffect() const;

    /// On the disk. It is empty for a file that is not there.
    const std::string& path() const { return _path; }

private:
    struct Source;

    std::string stamp() const;
    osg::ref_ptr<const osg::Object> readFromArchive(const std::string& beside);
    osg::ref_ptr<const osg::Object> read(const std::string& name, const osgDB::ReaderWriter* archive = nullptr) const;

    std::string _name;
    Kind _kind;
    osg::ref_ptr<osgDB::Options> _options;
    std::string _path; ///< On the disk.
    std::string _pathBeside;
    std::string _inArchive; ///< Where an effect would be, if the emitter came from an archive.
    std::shared_ptr<void> _source;
    osg::ref_ptr<const osg::Object> _object; ///< Null unless the constructor had to read the file.
};

} // namespace osgParticleLesson
