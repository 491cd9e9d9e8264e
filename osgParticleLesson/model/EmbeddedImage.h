#pragma once

#include <osg/Image>

#include <string>

namespace osgParticleLesson {

/// A `texture` that starts with this holds its image, as a data URI does.
inline constexpr std::string_view embeddedPng = "data:image/png;base64,";

inline bool isEmbeddedImage(const std::string& texture) {
    return texture.compare(0, embeddedPng.size(), embeddedPng) == 0;
}
/// Null if it is damaged.
osg::ref_ptr<osg::Image> decodeEmbeddedImage(const std::string& texture);

} // namespace osgParticleLesson
