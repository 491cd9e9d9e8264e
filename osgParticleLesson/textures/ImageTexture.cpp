#include "textures/ImageTexture.h"

#include "base/Text.h"
#include "model/EmitterFile.h"
#include "textures/Mipmaps.h"

#include "textures/UnscaledTexture.h"

#include <osg/GLExtensions>

#include <functional>
#include <map>
#include <mutex>

namespace osgParticleLesson {
namespace {

/// Has the driver decode a compressed or packed image. It is white if the driver cannot.
Texels decodeWithDriver(const osg::Image& image, osg::State& state) {
    const osg::ref_ptr texture = new KeptTexture<osg::Texture2D>(false);
    texture->setImage(const_cast<osg::Image*>(&image));

    // OSG cannot shrink such an image to OSG_MAX_TEXTURE_SIZE, so that limit is lifted here. It still applies to the
    // decoded image.
    GLint& limit = state.get<osg::GLExtensions>()->maxTextureSize;
    const GLint hostLimit = std::exchange(limit, gl::integer(GL_MAX_TEXTURE_SIZE));
    texture->apply(state);
    limit = hostLimit;
    Texels texels;
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &texels.width);
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, &texels.height);
    if (texels.width <= 0 || texels.height <= 0) {
        osg::notify(osg::WARN) << "osgParticleLesson: the driver cannot decode " << cite(image.getFileName()) << '\n';
        return {1, 1, {osg::Vec4(1, 1, 1, 1)}};
    }
    texels.colors.resize(static_cast<std::size_t>(texels.width) * texels.height);
    const GLint rowLength = gl::integer(GL_PACK_ROW_LENGTH);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, texels.colors.data());
    glPixelStorei(GL_PACK_ROW_LENGTH, rowLength);

    // An image of one channel is grey.
    GLint green = 0;
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_GREEN_SIZE, &green);
    if (green == 0)
        for (osg::Vec4& color : texels.colors) color.g() = color.b() = color.r();
    if (image.getOrigin() == osg::Image::TOP_LEFT) texels.flipRows();
    return texels;
}

/// A texture whose image is made when a context first applies it.
class DriverDecodedTexture : public UnscaledTexture {
public:
    DriverDecodedTexture(const osg::Image& source, AlphaUse alpha)
        : UnscaledTexture(nullptr, true), _source(&source), _alpha(alpha) {}

    void apply(osg::State& state) const override {
        std::call_once(_decoding, [&] {
            const_cast<DriverDecodedTexture*>(this)->setImage(makeMipmapped(decodeWithDriver(*_source, state), _alpha));
        });
        UnscaledTexture::apply(state);
    }

private:
    osg::ref_ptr<const osg::Image> _source;
    AlphaUse _alpha;
    mutable std::once_flag _decoding;
};

osg::ref_ptr<osg::Texture> textureOf(const osg::Image* image, AlphaUse alpha) {
    if (!image || !image->valid()) return nullptr;
    if (std::optional<Texels> texels = decodeTexels(*image))
        return new UnscaledTexture(makeMipmapped(std::move(*texels), alpha), true);
    return new DriverDecodedTexture(*image, alpha);
}

/// `read` is called only if no texture of that identity is alive.
osg::ref_ptr<osg::Texture> sharedTexture(const std::string& identity, AlphaUse alpha,
                                         const std::function<osg::ref_ptr<const osg::Image>()>& read) {
    const std::pair key(identity, alpha);
    static std::mutex mutex;
    static auto* const loaded = new std::map<std::pair<std::string, AlphaUse>, osg::observer_ptr<osg::Texture>>;
    osg::ref_ptr<osg::Texture> texture;
    {
        const std::lock_guard lock(mutex);
        for (auto entry = loaded->begin(); entry != loaded->end();)
            entry = entry->second.valid() ? std::next(entry) : loaded->erase(entry);
        if (const auto found = loaded->find(key); found != loaded->end() && found->second.lock(texture)) return texture;
    }
    // The file is read outside the lock, so that the pager never holds up another thread.
    texture = textureOf(read(), alpha);
    const std::lock_guard lock(mutex);
    (*loaded)[key] = texture;
    return texture;
}

} // namespace

bool premultipliesImage(const EmitterConfig& config) {
    const std::string& behind = config.get("destinationFactor").text;
    return config.get("blend").text != "factors" ||
           (config.get("sourceFactor").text == "sourceAlpha" && (behind == "one" || behind == "oneMinusSourceAlpha"));
}

osg::ref_ptr<osg::Texture> loadTexture(const EmitterConfig& config, const std::string& field,
                                       Diagnostics& diagnostics) {
    const std::string& name = config.get(field).text;
    if (name.empty()) return nullptr;
    const AlphaUse alpha = field == "texture" && premultipliesImage(config) ? AlphaUse::Premultiplied : AlphaUse::None;
    osg::ref_ptr<osg::Texture> texture;
    if (isEmbeddedImage(name)) {
        texture = sharedTexture(name, alpha, [&] { return decodeEmbeddedImage(name); });
    } else {
        // Validation has warned of a file that is missing.
        const EmitterFile file(config, name, EmitterFile::Kind::Image);
        if (!file.exists()) return nullptr;
        texture = sharedTexture(file.identity(), alpha, [&] { return file.readImage(); });
    }
    if (!texture)
        diagnostics.push_back({Diagnostic::Severity::Warning,
                               field + ": " + cite(name) + " is not an image that osgDB can read; " +
                                   (field == "texture" ? "the sprite is used instead" : "it is left out"),
                               {},
                               0});
    return texture;
}

} // namespace osgParticleLesson
