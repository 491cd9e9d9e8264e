#include "io/SavedFiles.h"

#include "base/Text.h"
#include "io/Body.h"
#include "model/Images.h"
#include "model/Links.h"
#include "model/Mesh.h"

#include <osgParticleLesson/internal/Paths.h>
#include <osgParticleLesson/internal/ReplaceFile.h>

#include <osgDB/FileNameUtils>

#include <filesystem>

namespace osgParticleLesson {
namespace {

namespace fs = std::filesystem;
using internal::fromPath;
using internal::toPath;

/// Reports what could not be done, and returns the name, which is then saved as it is.
Value keepName(const std::string& name, const std::string& why) {
    internal::reportFileDiagnostics({{Diagnostic::Severity::Error, why, {}, 0}}, true);
    return name;
}

/// The new file's name holds a hash of its bytes, so that it never replaces another image.
Value writeBeside(const ImageFile& image, const std::string& original, const std::string& folder) {
    std::ostringstream name;
    name.imbue(std::locale::classic());
    name << osgDB::getStrippedName(original) << '-' << std::hex
         << static_cast<std::uint32_t>(std::hash<std::string>()(image.bytes)) << '.' << image.extension;
    if (internal::replaceFile(fromPath(toPath(folder) / toPath(name.str())), image.bytes).empty()) return name.str();
    return keepName(original, "cannot write the texture " + cite(name.str()) + " beside it");
}

} // namespace

bool embedsFiles(const osgDB::OutputStream& stream) {
    const osgDB::OutputStream::WriteImageHint hint = stream.getWriteImageHint();
    return hint != osgDB::OutputStream::WRITE_USE_IMAGE_HINT && hint != osgDB::OutputStream::WRITE_USE_EXTERNAL;
}

Value savedFormOf(const EmitterConfig& emitter, const std::string& name, EmitterFile::Kind kind,
                  const osgDB::OutputStream& stream) {
    using Stream = osgDB::OutputStream;
    const Stream::WriteImageHint hint = stream.getWriteImageHint();
    const std::string folder = directoryOf(stream.getOptions());
    const EmitterFile file(emitter, name, kind);
    if (!embedsFiles(stream) || (kind == EmitterFile::Kind::Effect && !linkOf(emitter))) {
        // A name that osgDB resolves along its search paths is saved unchanged.
        if (folder.empty() || folder == emitter.getDirectory() || file.pathBeside().empty() ||
            toPath(name).is_absolute())
            return name;
        std::error_code ignored;
        return fromPath(fs::proximate(toPath(file.pathBeside()), toPath(folder), ignored));
    }
    if (kind == EmitterFile::Kind::Effect)
        return keepName(name,
                        "cannot embed the link to " + cite(name) + ", because it has an error or is outside an effect");
    if (kind == EmitterFile::Kind::Model) {
        const osg::ref_ptr<const osg::Node> model = file.readModel();
        if (!model) return keepName(name, "cannot embed the model " + cite(name) + ", because it cannot be read");
        return gatherMesh(*model).toGeometry();
    }
    const osg::ref_ptr<const osg::Image> image = file.readImage();
    const std::optional<ImageFile> encoded = image ? encodeImage(*image) : std::nullopt;
    if (!encoded)
        return keepName(name, "cannot embed the texture " + cite(name) + ", because " +
                                  (image ? "osgDB has no writer for its format" : "it cannot be read"));
    return hint == Stream::WRITE_EXTERNAL_FILE ? writeBeside(*encoded, name, folder) : Value(encoded->asDataUri());
}

} // namespace osgParticleLesson
