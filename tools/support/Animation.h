#pragma once

#include <memory>
#include <string>

struct WebPAnimEncoder;

namespace particleTools {

/// An animated WebP picture that loops. Its functions throw std::runtime_error.
class Animation {
public:
    /// `interval` is the seconds for which each frame shows.
    Animation(int width, int height, double interval);

    /// Adds a frame of RGBA bytes, whose alpha is ignored. `rowBytes` is negative if the top row is the last in memory.
    void add(const unsigned char* topRow, int rowBytes);

    /// Ends the animation, and returns the file's bytes.
    std::string finish();

private:
    int millisecondsSoFar() const;

    std::unique_ptr<WebPAnimEncoder, void (*)(WebPAnimEncoder*)> _encoder;
    int _width;
    int _height;
    double _interval;
    int _frames = 0;
};

} // namespace particleTools
