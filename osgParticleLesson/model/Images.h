#pragma once

#include <osg/Image>
#include <osgDB/Options>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Decodes images the right way up, and embeds them in an effect's file.
namespace osgParticleLesson {

/// Colours with straight (not premultiplied) alpha, in rows from the bottom up.
struct Texels {
    int width = 0;
    int height = 0;
    std::vector<osg::Vec4> colors;

    /// Whether any colour is above 1, which bytes cannot hold.
    bool isBright() const;

    void flipRows();
};

/// Nothing for a compressed or packed format, which only a GL driver decodes.
std::optional<Texels> decodeTexels(const osg::Image& image);

/// A copy of `given` for reading images, with which DDS rows are not flipped and DXT1 keeps its alpha.
osg::ref_ptr<osgDB::Options> imageOptions(const osgDB::Options* given);

/// Whether a file of that format stores its top row first, which osgDB does not report in the image's origin. `start`
/// holds the file's first bytes, if they are known.
bool storesTopRowFirst(const std::string& extension, std::string_view start = {});

/// The bytes of an image file.
struct ImageFile {
    std::string extension;
    std::string bytes;

    std::string asDataUri() const;
};

/// A PNG, or else a DDS or KTX file that keeps the image's own format. Nothing if osgDB can write none of them.
std::optional<ImageFile> encodeImage(const osg::Image& image);

/// The extension of the file that a `texture` holds as a data URI. It is empty if the text is a file's name.
std::string embeddedFormatOf(const std::string& texture);

inline bool isEmbeddedImage(const std::string& texture) { return !embeddedFormatOf(texture).empty(); }

/// The image that a data URI holds, or null if the data is damaged.
osg::ref_ptr<osg::Image> decodeEmbeddedImage(const std::string& texture);

} // namespace osgParticleLesson
