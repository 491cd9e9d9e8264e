#include "io/SavedFiles.h"

#include "base/Text.h"
#include "io/Body.h"
#include "model/Images.h"
#include "model/Mesh.h"

#include <osgParticleLesson/internal/Paths.h>

#include <osgDB/FileNameUtils>

#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace osgParticleLesson {
namespace {

namespace fs = std::filesystem;
using internal::fromPath;
using internal::toPath;

/// Writes the image into `folder`, and returns its file name. The name includes a hash of the bytes, so that it never
/// overwrites another image.
std::string writeBeside(const ImageFile& image, const std::string& original, const std::string& folder) {
    std::ostringstream name;
    name.imbue(std::locale::classic());
    name << osgDB::getStrippedName(original) << '-' << std::hex
         << static_cast<std::uint32_t>(std::hash<std::string>()(image.bytes)) << '.' << image.extension;
    std::ofstream file(toPath(folder) / toPath(name.str()), std::ios::binary);
    file.write(image.bytes.data(), static_cast<std::streamsize>(image.bytes.size()));
    file.close();
    if (!file) throw std::runtime_error("cannot write the texture " + cite(name.str()) + " beside it");
    return name.str();
}

} // namespace

Value savedFormOf(const EmitterConfig& emitter, const std::string& name, EmitterFile::Kind kind,
                  const osgDB::OutputStream& stream) {
    using Stream = osgDB::OutputStream;
    const Stream::WriteImageHint hint = stream.getWriteImageHint();
    const std::string folder = directoryOf(stream.getOptions());
    const EmitterFile file(emitter, name, kind);
    if (hint == Stream::WRITE_USE_IMAGE_HINT || hint == Stream::WRITE_USE_EXTERNAL) {
        // A name that osgDB resolves along its search paths is saved unchanged.
        if (folder.empty() || folder == emitter.getDirectory() || file.pathBeside().empty() ||
            toPath(name).is_absolute())
            return name;
        std::error_code ignored;
        return fromPath(fs::proximate(toPath(file.pathBeside()), toPath(folder), ignored));
    }
    if (kind == EmitterFile::Kind::Model) {
        const osg::ref_ptr<const osg::Node> model = file.readModel();
        if (!model) throw std::runtime_error("cannot embed the model " + cite(name) + ", because it cannot be read");
        return gatherMesh(*model).toGeometry();
    }
    const osg::ref_ptr<const osg::Image> image = file.readImage();
    const std::optional<ImageFile> encoded = image ? encodeImage(*image) : std::nullopt;
    if (!encoded)
        throw std::runtime_error("cannot embed the texture " + cite(name) + ", because " +
                                 (image ? "osgDB has no writer for its format" : "it cannot be read"));
    return hint == Stream::WRITE_EXTERNAL_FILE ? writeBeside(*encoded, name, folder) : encoded->asDataUri();
}

} // namespace osgParticleLesson
