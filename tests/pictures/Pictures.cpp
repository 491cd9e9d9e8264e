#include "pictures/Pictures.h"

#include <osg/GLExtensions>

#include <utility>

namespace tests {
namespace {

/// Some tests make viewers of their own.
const bool emulates = (particleTools::emulateIfOsgIsCore(), true);

} // namespace

osg::Vec3d pixelAt(const osg::Image& image, int x, int y) {
    const unsigned char* bytes = image.data(x, y);
    return osg::Vec3d(bytes[0], bytes[1], bytes[2]) / 255.0;
}

Light::Light(const osg::Image& image) {
    for (int y = 0; y < image.t(); ++y) {
        for (int x = 0; x < image.s(); ++x) {
            const double light = pixelAt(image, x, y) * osg::Vec3d(1, 1, 1);
            total += light;
            litPixels += light > 0.0 ? 1 : 0;
            center += osg::Vec2d(x + 0.5, y + 0.5) * light;
        }
    }
    center /= total;
}

osg::BoundingBox litBox(const osg::Image& image) {
    osg::BoundingBox box;
    for (int y = 0; y < image.t(); ++y)
        for (int x = 0; x < image.s(); ++x)
            for (const int corner : {0, 1})
                if (pixelAt(image, x, y).length() > 0.3)
                    box.expandBy(osg::Vec3d(x + corner - 50, y + corner - 50, 0) * 0.1);
    return box;
}

int largestDifference(const osg::Image& first, const osg::Image& second) {
    int largest = 0;
    for (unsigned int byte = 0; byte < first.getTotalSizeInBytes(); ++byte)
        if (byte % 4 != 3) largest = std::max(largest, std::abs(first.data()[byte] - second.data()[byte]));
    return largest;
}

double summedDifference(const osg::Image& first, const osg::Image& second) {
    double sum = 0.0;
    for (int y = 0; y < first.t(); ++y)
        for (int x = 0; x < first.s(); ++x)
            for (int channel = 0; channel < 3; ++channel)
                sum += std::abs(pixelAt(first, x, y)[channel] - pixelAt(second, x, y)[channel]);
    return sum;
}

FlatView::FlatView(osg::Node* scene, Profile profile, const osg::Vec3d& center) : Offscreen(100, 100, profile) {
    viewer().setSceneData(scene);
    setView({center - osg::Vec3d(0, 50, 0), center});
    viewer().getCamera()->setProjectionMatrixAsOrtho(-5, 5, -5, 5, 1, 100);
}

void withoutCompute(Offscreen& view) {
    // OSG keeps a context's extensions for the next one that has its id.
    struct OlderVersion : osg::Referenced {
        explicit OlderVersion(osg::GLExtensions& given)
            : extensions(&given), real(std::exchange(given.glVersion, 3.3F)) {}
        OlderVersion(const OlderVersion&) = delete;
        OlderVersion& operator=(const OlderVersion&) = delete;
        ~OlderVersion() override { extensions->glVersion = real; }

        osg::ref_ptr<osg::GLExtensions> extensions;
        float real;
    };
    osg::GraphicsContext& context = *view.viewer().getCamera()->getGraphicsContext();
    context.makeCurrent();
    context.setUserData(new OlderVersion(*context.getState()->get<osg::GLExtensions>()));
    context.releaseContext();
}

osg::ref_ptr<ParticleNode> nodeOf(const std::string& emitter, const std::string& effectFields) {
    return new ParticleNode(parseEmitter(emitter, effectFields));
}

} // namespace tests
