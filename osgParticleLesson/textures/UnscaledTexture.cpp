#include "textures/UnscaledTexture.h"

#include "gl/ContextObjects.h"

#include <osg/GLExtensions>

namespace osgParticleLesson {
namespace {

struct LevelLoader : osg::Texture2D::SubloadCallback {
    bool textureObjectValid(const osg::Texture2D& /*texture*/, osg::State& /*state*/) const override { return true; }
    void subload(const osg::Texture2D& /*texture*/, osg::State& /*state*/) const override {}

    void load(const osg::Texture2D& texture, osg::State& state) const override {
        const osg::Image& image = *texture.getImage();
        const unsigned int levels = image.getNumMipmapLevels();
        unsigned int first = 0;
        while (first + 1 < levels &&
               std::max(image.s(), image.t()) >> first > state.get<osg::GLExtensions>()->maxTextureSize)
            ++first;
        glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
        glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
        for (unsigned int level = first; level < levels; ++level)
            glTexImage2D(GL_TEXTURE_2D, static_cast<GLint>(level - first), image.getInternalTextureFormat(),
                         std::max(image.s() >> level, 1), std::max(image.t() >> level, 1), 0, image.getPixelFormat(),
                         image.getDataType(), image.getMipmapData(level));
    }
};

} // namespace

UnscaledTexture::UnscaledTexture(osg::Image* image, bool hasMipmaps) : KeptTexture(hasMipmaps) {
    setImage(image);
    setSubloadCallback(new LevelLoader);
    gl::releaseWithContexts(*this);
}

} // namespace osgParticleLesson
