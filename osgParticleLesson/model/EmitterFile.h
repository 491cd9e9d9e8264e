#pragma once

#include <osgParticleLesson/EmitterConfig.h>

#include <osg/Image>
#include <osg/Node>
#include <osgDB/Options>

#include <optional>

namespace osgParticleLesson {

/// A texture or a model that an emitter names, found as osgDB finds any model's: beside the emitter's own file, in an
/// archive too, and then along the paths of the options with which that was read, and osgDB's own.
///
/// A plain file is read only when it is asked for. One in an archive, or one that a host's callback may supply, can be
/// known only by reading it, so that is done at once, and once for each load of the emitter.
class EmitterFile {
public:
    enum class Kind { Image, Model };

    /// What a property's value names, if it is a file.
    static std::optional<Kind> kindOf(const PropertyInfo& info, const Value& value);

    /// Stores a copy of the options in the emitter, if it names any files. `options` may be null.
    static void keepOptions(EmitterConfig& emitter, const osgDB::Options* options);

    EmitterFile(const EmitterConfig& emitter, std::string name, Kind kind);

    bool exists() const { return _object || !_path.empty(); }

    /// Its path, on the disk or through an archive, if it lies where the emitter's folder says. Otherwise it is empty.
    const std::string& pathBeside() const { return _pathBeside; }

    /// Text that is equal for two files only if their contents are.
    std::string identity() const;

    /// About how many bytes it has.
    std::size_t size() const;

    /// Both return null if the file cannot be read. The image's origin tells which way up it is.
    osg::ref_ptr<const osg::Image> readImage() const;
    osg::ref_ptr<const osg::Node> readModel() const;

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
    osg::ref_ptr<const osg::Object> _object; ///< Null unless it had to be read at once.
};

} // namespace osgParticleLesson
