#include "model/Images.h"

#include <osgParticleLesson/internal/Plugins.h>

#include <osg/Texture>
#include <osgDB/ConvertBase64>
#include <osgDB/Registry>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace osgParticleLesson {
namespace {

bool isOneOf(GLenum value, std::initializer_list<GLenum> allowed) {
    return std::find(allowed.begin(), allowed.end(), value) != allowed.end();
}

std::string dataUriStart(const std::string& extension) { return "data:image/" + extension + ";base64,"; }

osg::ref_ptr<osg::Image> asBytes(const Texels& texels) {
    osg::ref_ptr image = new osg::Image;
    image->allocateImage(texels.width, texels.height, 1, GL_RGBA, GL_UNSIGNED_BYTE);
    unsigned char* byte = image->data();
    for (const osg::Vec4& color : texels.colors)
        for (const float channel : color._v)
            *byte++ = static_cast<unsigned char>(std::lround(std::min(channel, 1.0F) * 255.0F));
    return image;
}

} // namespace

bool Texels::isBright() const {
    return std::any_of(colors.begin(), colors.end(), [](const osg::Vec4& color) {
        return std::max({color.r(), color.g(), color.b()}) > 1.002F;
    });
}

void Texels::flipRows() {
    const auto row = [&](int index) { return colors.begin() + static_cast<std::ptrdiff_t>(index) * width; };
    for (int index = 0; index < height / 2; ++index)
        std::swap_ranges(row(index), row(index + 1), row(height - 1 - index));
}

std::optional<Texels> decodeTexels(const osg::Image& image) {
    const GLenum format = image.getPixelFormat();
    if (!isOneOf(format, {GL_LUMINANCE, GL_ALPHA, GL_LUMINANCE_ALPHA, GL_RED, GL_RGB, GL_RGBA, GL_BGR, GL_BGRA}) ||
        !isOneOf(image.getDataType(), {GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT, GL_FLOAT, GL_DOUBLE}))
        return std::nullopt;

    // The largest finite half float.
    constexpr float brightest = 65504.0F;

    // A file may store RGB padded to four bytes, where the fourth is not alpha.
    const bool isPadded = isOneOf(format, {GL_RGBA, GL_BGRA}) &&
                          isOneOf(static_cast<GLenum>(image.getInternalTextureFormat()), {GL_RGB, GL_RGB8});
    Texels texels{image.s(), image.t(), {}};
    texels.colors.reserve(static_cast<std::size_t>(image.s()) * image.t());
    for (int row = 0; row < image.t(); ++row) {
        for (int column = 0; column < image.s(); ++column) {
            osg::Vec4 color = image.getColor(column, row);
            if (format == GL_RED) color.g() = color.b() = color.r();
            if (isPadded) color.a() = 1.0F;
            for (float& channel : color._v) channel = channel > 0.0F ? std::min(channel, brightest) : 0.0F;
            color.a() = std::min(color.a(), 1.0F);
            texels.colors.push_back(color);
        }
    }
    if (image.getOrigin() == osg::Image::TOP_LEFT) texels.flipRows();
    return texels;
}

osg::ref_ptr<osgDB::Options> imageOptions(const osgDB::Options* given) {
    osg::ref_ptr options = given ? given->cloneOptions() : new osgDB::Options;
    std::istringstream words(options->getOptionString());

    // osgDB can flip compressed images of only some sizes, and ignores DXT1's 1-bit alpha unless it is asked for.
    std::string kept = "dds_dxt1_rgba";
    for (std::string word; words >> word;)
        if (word != "dds_flip") kept += " " + word;
    options->setOptionString(kept);
    return options;
}

bool storesTopRowFirst(const std::string& extension, std::string_view start) {
    return extension == "dds" || (extension == "ktx" && start.find("S=r,T=d") != std::string_view::npos);
}

std::string ImageFile::asDataUri() const {
    std::istringstream plain(bytes);
    std::ostringstream text;
    osgDB::Base64encoder().encode(plain, text);
    std::string uri = dataUriStart(extension) + text.str();
    uri.erase(std::remove(uri.begin(), uri.end(), '\n'), uri.end());
    return uri;
}

std::optional<ImageFile> encodeImage(const osg::Image& image) {
    std::optional<Texels> texels = decodeTexels(image);
    if (texels && texels->isBright()) texels.reset();
    const std::string extension = texels ? "png" : image.getOrigin() == osg::Image::TOP_LEFT ? "dds" : "ktx";
    const osgDB::ReaderWriter* const writer = osgDB::Registry::instance()->getReaderWriterForExtension(extension);
    const osg::ref_ptr options = new osgDB::Options("ddsNoAutoFlipWrite");
    std::ostringstream bytes;
    if (!writer || !writer->writeImage(texels ? *asBytes(*texels) : image, bytes, options).success())
        return std::nullopt;
    return ImageFile{extension, bytes.str()};
}

std::string internal::asDataUri(const osg::Image& image) {
    const std::optional<ImageFile> file = encodeImage(image);
    return file ? file->asDataUri() : "";
}

std::string embeddedFormatOf(const std::string& texture) {
    if (texture.rfind("data:", 0) == 0)
        for (const char* extension : {"png", "dds", "ktx"})
            if (texture.rfind(dataUriStart(extension), 0) == 0) return extension;
    return {};
}

osg::ref_ptr<osg::Image> decodeEmbeddedImage(const std::string& texture) {
    const std::string extension = embeddedFormatOf(texture);
    std::istringstream text(texture.substr(dataUriStart(extension).size()));
    std::stringstream bytes;
    osgDB::Base64decoder().decode(text, bytes);
    const osgDB::ReaderWriter* const reader = osgDB::Registry::instance()->getReaderWriterForExtension(extension);
    if (!reader) return nullptr;
    osg::ref_ptr image = reader->readImage(bytes, imageOptions(nullptr)).getImage();
    if (image && storesTopRowFirst(extension, bytes.str())) image->setOrigin(osg::Image::TOP_LEFT);
    return image;
}

} // namespace osgParticleLesson
