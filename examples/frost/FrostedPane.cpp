#include "FrostedPane.h"

#include <osg/BlendFunc>
#include <osg/Geometry>
#include <osg/Texture2D>
#include <osgGA/GUIEventHandler>

#include <algorithm>
#include <random>

namespace {

constexpr int paneWidth = 640;
constexpr int paneHeight = 480;
constexpr double secondsBetweenGrowth = 0.1;
constexpr float fingerRadius = 0.035F; ///< It is a fraction of the pane's height.

/// Returns 0 at the window's frame, rising to 1 in the middle of the pane.
float inwardness(const osg::Vec2& texel) {
    const float across = 1.0F - std::pow(std::abs(2.0F * texel.x() / paneWidth - 1.0F), 3.0F);
    const float up = 1.0F - std::pow(std::abs(2.0F * texel.y() / paneHeight - 1.0F), 3.0F);
    return across * up;
}

/// Draws feathers of ice: curved stems with smaller ones at 60 degrees, which appear as the stem reaches them.
struct Crystals {
    void feather(osg::Vec2 at, float angle, float length, float start, int depth) {
        const float curl = between(-0.8F, 0.8F) / length;
        float nextBranch = 2.0F;
        for (int step = 0; step < static_cast<int>(length); ++step, angle += curl) {
            at += {std::cos(angle), std::sin(angle)};
            if (at.x() < 0.0F || at.y() < 0.0F || at.x() >= paneWidth || at.y() >= paneHeight) return;
            const std::size_t texel = static_cast<int>(at.y()) * paneWidth + static_cast<int>(at.x());
            const float reached = std::min(start + step * 0.002F, 0.75F);
            thickness[texel] = std::min(thickness[texel] + (0.1F + 0.05F * depth) * (1.15F - inwardness(at)), 0.92F);
            onset[texel] = std::min(onset[texel], reached);
            if (depth == 0 || step < nextBranch) continue;
            nextBranch += between(2.0F, 3.5F * depth + 1.0F);
            for (const float side : {-1.0F, 1.0F})
                feather(at, angle + side * osg::PIf / 3.0F, (length - step) * between(0.12F, 0.36F) + 1.0F, reached,
                        depth - 1);
        }
    }

    float between(float low, float high) {
        return low + (high - low) * static_cast<float>(random()) / static_cast<float>(std::minstd_rand::max());
    }

    std::vector<float>& thickness;
    std::vector<float>& onset;
    std::minstd_rand random{};
};

osg::ref_ptr<osg::Geometry> rectangle(float left, float bottom, float width, float height, const osg::Vec4& color) {
    osg::ref_ptr quad =
        osg::createTexturedQuadGeometry({left, bottom, 0.0F}, {width, 0.0F, 0.0F}, {0.0F, height, 0.0F});
    quad->setColorArray(new osg::Vec4Array(1, &color), osg::Array::BIND_OVERALL);
    return quad;
}

} // namespace

class FrostedPane::Handler : public osgGA::GUIEventHandler {
public:
    bool handle(const osgGA::GUIEventAdapter& event, osgGA::GUIActionAdapter& /*actions*/, osg::Object* object,
                osg::NodeVisitor* visitor) override {
        using Event = osgGA::GUIEventAdapter;
        auto& pane = static_cast<FrostedPane&>(*object);
        if (event.getEventType() == Event::FRAME) pane.grow(visitor->getFrameStamp()->getSimulationTime());
        const bool wipes = (event.getEventType() == Event::PUSH || event.getEventType() == Event::DRAG) &&
                           (event.getButtonMask() & Event::LEFT_MOUSE_BUTTON) != 0;
        if (!wipes) return false;
        const osg::Vec2 at = (osg::Vec2(event.getXnormalized(), event.getYnormalized()) + osg::Vec2(1.0F, 1.0F)) / 2.0F;
        pane.wipe(event.getEventType() == Event::PUSH ? at : _last, at,
                  static_cast<float>(event.getWindowWidth()) / static_cast<float>(event.getWindowHeight()));
        _last = at;
        return true;
    }

private:
    osg::Vec2 _last;
};

FrostedPane::FrostedPane() : _thickness(paneWidth * paneHeight), _onset(_thickness.size()), _growth(_thickness.size()) {
    Crystals crystals{_thickness, _onset};
    for (int texel = 0; texel < paneWidth * paneHeight; ++texel) {
        const int row = texel / paneWidth;
        const float inwards = inwardness(osg::Vec2(texel % paneWidth, row));
        _thickness[texel] = 0.64F - 0.18F * inwards + crystals.between(-0.04F, 0.04F);
        _onset[texel] = 0.45F * inwards + crystals.between(0.0F, 0.1F);
    }
    for (int seed = 0; seed < 110; ++seed) {
        const float angle = crystals.between(0.0F, 2.0F * osg::PIf);
        const osg::Vec2 out = osg::Vec2(std::cos(angle), std::sin(angle)) /
                              std::max(std::abs(std::cos(angle)), std::abs(std::sin(angle)));
        const float heading = angle + osg::PIf + crystals.between(-0.9F, 0.9F);
        crystals.feather({(0.5F + 0.495F * out.x()) * paneWidth, (0.5F + 0.495F * out.y()) * paneHeight}, heading,
                         crystals.between(40.0F, 190.0F), 0.0F, 2);
    }

    _image->allocateImage(paneWidth, paneHeight, 1, GL_RGBA, GL_UNSIGNED_BYTE);
    std::fill_n(reinterpret_cast<osg::Vec4ub*>(_image->data()), _growth.size(), osg::Vec4ub(255, 255, 255, 0));
    const osg::ref_ptr texture = new osg::Texture2D(_image);
    texture->setFilter(osg::Texture::MIN_FILTER, osg::Texture::LINEAR);
    texture->setWrap(osg::Texture::WRAP_S, osg::Texture::CLAMP_TO_EDGE);
    texture->setWrap(osg::Texture::WRAP_T, osg::Texture::CLAMP_TO_EDGE);
    texture->setResizeNonPowerOfTwoHint(false);
    const osg::ref_ptr<osg::Geometry> glass = rectangle(0.0F, 0.0F, 1.0F, 1.0F, {0.84F, 0.91F, 1.0F, 1.0F});
    glass->getOrCreateStateSet()->setTextureAttributeAndModes(0, texture);
    glass->getStateSet()->setAttributeAndModes(new osg::BlendFunc);
    // The next frame's events must wait until a draw thread has read the image.
    glass->setDataVariance(DYNAMIC);
    addChild(glass);
    for (const auto& [width, wood] : {std::pair(0.03F, osg::Vec4(0.1F, 0.06F, 0.04F, 1.0F)),
                                      std::pair(0.022F, osg::Vec4(0.27F, 0.16F, 0.09F, 1.0F))}) {
        for (const float side : {0.0F, 1.0F}) {
            addChild(rectangle(side * (1.0F - 0.75F * width), 0.0F, 0.75F * width, 1.0F, wood));
            addChild(rectangle(0.0F, side * (1.0F - width), 1.0F, width, wood));
        }
    }

    setReferenceFrame(ABSOLUTE_RF);
    setProjectionMatrixAsOrtho2D(0.0, 1.0, 0.0, 1.0);
    setRenderOrder(POST_RENDER);
    setClearMask(0);
    setAllowEventFocus(false);
    getOrCreateStateSet()->setMode(GL_LIGHTING, osg::StateAttribute::OFF);
    getStateSet()->setMode(GL_DEPTH_TEST, osg::StateAttribute::OFF);
    getStateSet()->setRenderBinDetails(0, "TraversalOrderBin");
    addEventCallback(new Handler);
}

void FrostedPane::grow(double time) {
    if (_grownUntil < 0.0 || time < _grownUntil) _grownUntil = time;
    if (time - _grownUntil < secondsBetweenGrowth) return;
    const auto gain = static_cast<float>((time - _grownUntil) / growthTime);
    _grownUntil = time;
    for (float& growth : _growth) growth = std::min(growth + gain, 1.0F);
    repaint();
}

void FrostedPane::wipe(const osg::Vec2& from, const osg::Vec2& to, float aspect) {
    const osg::Vec2 start(from.x() * aspect, from.y());
    const osg::Vec2 stroke = osg::Vec2(to.x() * aspect, to.y()) - start;
    for (int row = 0; row < paneHeight; ++row) {
        const float y = (row + 0.5F) / paneHeight;
        if (y < std::min(from.y(), to.y()) - fingerRadius || y > std::max(from.y(), to.y()) + fingerRadius) continue;
        for (int column = 0; column < paneWidth; ++column) {
            const osg::Vec2 offset = osg::Vec2((column + 0.5F) / paneWidth * aspect, y) - start;
            const float distance =
                (offset - stroke * std::clamp(offset * stroke / std::max(stroke.length2(), 1e-12F), 0.0F, 1.0F))
                    .length();
            float& growth = _growth[row * paneWidth + column];
            growth = std::min(growth, std::max(4.0F * distance / fingerRadius - 3.0F, 0.0F));
        }
    }
    repaint();
}

void FrostedPane::repaint() {
    constexpr float fadeIn = 0.25F;
    bool changed = false;
    auto* const texels = reinterpret_cast<osg::Vec4ub*>(_image->data());
    for (std::size_t texel = 0; texel < _growth.size(); ++texel) {
        const auto alpha = static_cast<unsigned char>(
            255.0F * _thickness[texel] * std::clamp((_growth[texel] - _onset[texel]) / fadeIn, 0.0F, 1.0F));
        changed = changed || alpha != texels[texel].a();
        texels[texel].a() = alpha;
    }
    if (changed) _image->dirty();
}
