#include "support/Animation.h"

#include <webp/encode.h>
#include <webp/mux.h>

#include <algorithm>
#include <stdexcept>

namespace particleTools {

Animation::Animation(int width, int height, double interval)
    : _encoder(nullptr, WebPAnimEncoderDelete), _width(width), _height(height), _interval(interval) {
    if (std::max(width, height) <= WEBP_MAX_DIMENSION) _encoder.reset(WebPAnimEncoderNew(width, height, nullptr));
    if (!_encoder)
        throw std::runtime_error("an animation can be at most " + std::to_string(WEBP_MAX_DIMENSION) +
                                 " pixels wide and high");
}

/// A frame lasts from 11 ms to a minute, because browsers slow down frames of 10 ms or less.
int Animation::millisecondsSoFar() const {
    return static_cast<int>(_frames * std::clamp(1000.0 * _interval, 11.0, 6e4));
}

void Animation::add(const unsigned char* topRow, int rowBytes) {
    WebPConfig config;
    WebPPicture picture;
    WebPConfigInit(&config);
    WebPPictureInit(&picture);
    picture.width = _width;
    picture.height = _height;
    picture.use_argb = 1;
    const bool isAdded = WebPPictureImportRGBX(&picture, topRow, rowBytes) != 0 &&
                         WebPAnimEncoderAdd(_encoder.get(), &picture, millisecondsSoFar(), &config) != 0;
    WebPPictureFree(&picture);
    if (!isAdded)
        throw std::runtime_error(std::string("cannot encode a frame: ") + WebPAnimEncoderGetError(_encoder.get()));
    ++_frames;
}

std::string Animation::finish() {
    WebPData data{};
    if (WebPAnimEncoderAdd(_encoder.get(), nullptr, millisecondsSoFar(), nullptr) == 0 ||
        WebPAnimEncoderAssemble(_encoder.get(), &data) == 0)
        throw std::runtime_error(std::string("cannot encode the animation: ") +
                                 WebPAnimEncoderGetError(_encoder.get()));
    std::string bytes(reinterpret_cast<const char*>(data.bytes), data.size);
    WebPDataClear(&data);
    return bytes;
}

} // namespace particleTools
