#include "model/EmbeddedImage.h"

#include <osgDB/ConvertBase64>
#include <osgDB/Registry>

#include <sstream>

namespace osgParticleLesson {

osg::ref_ptr<osg::Image> decodeEmbeddedImage(const std::string& texture) {
    std::istringstream text(texture.substr(embeddedPng.size()));
    std::stringstream bytes;
    osgDB::Base64decoder().decode(text, bytes);
    osgDB::ReaderWriter* const reader = osgDB::Registry::instance()->getReaderWriterForExtension("png");
    if (!reader) return nullptr;
    return reader->readImage(bytes).getImage();
}

} // namespace osgParticleLesson
