#include "render/weather/ViewWeather.h"

#include "render/DirectLeaf.h"
#include "render/DrawBindings.h"
#include "render/DrawVariants.h"
#include "render/marks/MarkBins.h"

#include <osg/Notify>

namespace osgParticleLesson {
namespace {

constexpr SpriteStyle veilStyle = SpriteStyle::ofVeil();

float decodeSrgb(float authored) {
    return authored < 0.04045F ? authored / 12.92F : std::pow((authored + 0.055F) / 1.055F, 2.4F);
}

/// The air as a thermal sensor shows it; see thermal.glsl.
float senseAir(const osg::Vec4f& sensor) {
    const auto radianceAt = [](float kelvin) { return 1.0F / (std::exp(1438.8F / std::max(kelvin, 20.0F)) - 1.0F); };
    const float coldest = radianceAt(sensor.x());
    const float brightness =
        std::clamp((radianceAt(sensor.z()) - coldest) / (radianceAt(sensor.y()) - coldest), 0.0F, 1.0F);
    return sensor.w() > 0.0F ? brightness : 1.0F - brightness;
}

} // namespace

class ViewWeather::VeilLeaf final : public DirectLeaf {
public:
    WeatherInView own;
    WeatherInView withEarlier; ///< It stands for this one and the view's earlier veils together.
    double heightInRadii = 0.0;

private:
    osg::Vec3f findColor(const osg::State& state, const host::Description& host) const {
        if (host.thermal.w() != 0.0F) return osg::Vec3f(1.0F, 1.0F, 1.0F) * senseAir(host.thermal);
        if (!host.fog.isClear()) return host.fog.color;
        const bool isLinear = (host.variant.features & ShaderVariant::LinearColor) != 0;
        const float most = isLinear || host.target.hasFloatColor ? 1e30F : 1.0F;
        const host::Lights lights(state);
        const float day = own.curvature > 0.0F && lights.sunInView
                              ? findDaylightAt(*lights.sunInView * osg::Vec3d(own.zenith), heightInRadii)
                              : 1.0F;
        osg::Vec3f color = lights.flat(true, most) * day + lights.flat(false, most) * (1.0F - day);
        for (int channel = 0; channel < 3; ++channel)
            color[channel] *= isLinear ? decodeSrgb(own.color[channel]) : own.color[channel];
        return color;
    }

    void draw(osg::RenderInfo& renderInfo) override {
        static const UniformName color("opl_veilColor");
        static const UniformName dimsSky("opl_dimsSky");
        osg::State& state = *renderInfo.getState();
        const host::Description host = describeDraw(renderInfo, veilStyle);
        if (host.depthUnit == host::noDepth) return;
        if (const std::optional<Diagnostic> fault =
                useProgram(state, SpriteState::of(veilStyle).shaders->program(host.variant), host.variant.hasHook())) {
            if (!std::exchange(_hasWarned, true))
                OSG_WARN << "osgParticleLesson: error: weather does not dim the view, because " << fault->message
                         << std::endl;
            return;
        }
        DrawBindings bindings(renderInfo, host, veilStyle, {}, {});
        if (!bindings.hasSceneDepth) return;

        // A partition of the depth range draws over the picture of the one beyond it.
        DrawnWeather& drawn = *state.get<DrawnWeather>();
        const osg::Vec4d window = windowOf(state);
        const bool keepsPicture = (stage->getClearMask() & GL_COLOR_BUFFER_BIT) == 0;
        bindings.uniforms.set(dimsSky, keepsPicture && drawn.isBehind(renderInfo, window) ? 0 : 1);
        withEarlier.color = findColor(state, host);
        bindings.uniforms.set(color, withEarlier.color);
        own.apply(bindings.uniforms);
        bindings.binding.drawQuads(1);
        drawn.note(renderInfo, withEarlier, window);
    }

    bool _hasWarned = false;
};

ViewWeather::ViewWeather() = default;

ViewWeather::~ViewWeather() = default;

void ViewWeather::clear() {
    for (; _leavesUsed > 0; --_leavesUsed)
        _leaves[_leavesUsed - 1]->_projection = _leaves[_leavesUsed - 1]->_modelview = nullptr;
}

void ViewWeather::add(osgUtil::CullVisitor& visitor, const Frame& frame) {
    const osg::Camera* const camera = visitor.getCurrentCamera();
    if (!visitor.getViewport() || (camera && keepsOnlyDepth(*camera))) return;
    const View view(*visitor.getModelViewMatrix(), frame);
    const double scale = view.worldToView.getScale().x();
    const double height = locate(frame.globe.get(), view.eye).z();
    const double radius = isRound(frame.globe.get()) ? frame.globe->radius : 0.0;

    if (_leavesUsed == _leaves.size()) _leaves.emplace_back(new VeilLeaf);
    VeilLeaf& leaf = *_leaves[_leavesUsed];
    leaf.own =
        leaf.withEarlier = {static_cast<float>(frame.weather.extinction / scale),
                            static_cast<float>((frame.weather.ceiling - height) * scale),
                            static_cast<float>(radius > 0.0 ? 1.0 / (std::max(radius + height, 1.0) * scale) : 0.0),
                            view.up, frame.weather.color};
    if (_leavesUsed > 0) {
        const WeatherInView& earlier = _leaves[_leavesUsed - 1]->withEarlier;
        leaf.withEarlier.extinction += earlier.extinction;
        leaf.withEarlier.headroom = std::max(leaf.own.headroom, earlier.headroom);
    }
    leaf.heightInRadii = radius > 0.0 ? height / radius : 0.0;
    leaf.stage = visitor.getCurrentRenderStage();
    leaf._projection = visitor.getProjectionMatrix();
    leaf._modelview = visitor.getModelViewMatrix();
    leaf._dynamic = false;
    leaf._traversalOrderNumber = static_cast<unsigned int>(_leavesUsed++);
    osgUtil::StateGraph& graph =
        *visitor.getCurrentStateGraph()->find_or_insert(SpriteState::of(veilStyle).stateSet.get());
    if (graph.leaves_empty())
        MarkBins(MarkBins::findParent(*visitor.getCurrentRenderBin(), nullptr)).ofVeils().addStateGraph(&graph);
    graph.addLeaf(&leaf);
}

} // namespace osgParticleLesson
