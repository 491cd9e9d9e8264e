#include "render/DrawVariants.h"

#include <osg/GraphicsContext>

namespace osgParticleLesson {
namespace {

/// The host's variants that one osg::State has had, the newest last.
struct PastVariants : osg::Referenced {
    struct Kept {
        ShaderVariant variant() const { return {features, {hooks[0], hooks[1], hooks[2]}}; }

        unsigned int features;
        std::array<std::string, 3> hooks;
    };

    explicit PastVariants(unsigned int /*contextID*/) {}

    void note(const ShaderVariant& variant) {
        constexpr std::size_t mostKept = 8;
        const auto isSame = [&](const Kept& each) {
            return each.features == variant.features && each.variant().hooks == variant.hooks;
        };
        if (std::any_of(kept.begin(), kept.end(), isSame)) return;
        if (kept.size() == mostKept) kept.erase(kept.begin());
        kept.push_back({variant.features,
                        {std::string(variant.hooks[0]), std::string(variant.hooks[1]), std::string(variant.hooks[2])}});
    }

    std::vector<Kept> kept;
};

ShaderVariant guessVariant(osg::State& state, const osg::Camera& camera) {
    const osg::StateSet* const ofScene = camera.getNumChildren() > 0 ? camera.getChild(0)->getStateSet() : nullptr;
    const unsigned int depth = state.getStateSetStackSize();
    for (const osg::StateSet* const stateSet : {camera.getStateSet(), ofScene})
        if (stateSet) state.pushStateSet(stateSet);
    osg::RenderInfo renderInfo(&state, nullptr);
    const ShaderVariant variant = host::Description(renderInfo, camera.getProjectionMatrix()).variant;
    state.popStateSetStackToSize(depth);
    return variant;
}

} // namespace

ShaderVariant fitVariant(ShaderVariant host, const SpriteStyle& style) {
    if ((style.features & SpriteStyle::Volume) == 0)
        host.features &= ~(ShaderVariant::ShadowMaps | ShaderVariant::ShadowLayers);
    if ((style.features & SpriteStyle::Softness) == 0 || !style.depth.tests)
        host.features &= ~ShaderVariant::Multisampled;
    return host;
}

host::Description describeDraw(osg::RenderInfo& renderInfo, const SpriteStyle& style, const DrawOptions& options,
                               bool meetsScenery) {
    host::Description host(renderInfo);
    if ((style.features & (SpriteStyle::Lighting | SpriteStyle::Volume)) != 0)
        host.describeLight(renderInfo, (style.features & SpriteStyle::Volume) != 0);
    renderInfo.getState()->get<PastVariants>()->note(host.variant);
    host.variant = fitVariant(host.variant, style);
    if (options.reduced) host.variant.features &= ~ShaderVariant::Multisampled;
    if (meetsScenery) host.variant.features |= ShaderVariant::Scenery;
    if (options.distances) host.variant.features |= ShaderVariant::Ranged;
    return host;
}

std::vector<ShaderVariant> expectVariants(osg::State& state) {
    std::vector<ShaderVariant> variants;
    for (const PastVariants::Kept& each : state.get<PastVariants>()->kept) variants.push_back(each.variant());
    if (const osg::GraphicsContext* const context = variants.empty() ? state.getGraphicsContext() : nullptr)
        for (const osg::Camera* const camera : context->getCameras()) variants.push_back(guessVariant(state, *camera));
    if (variants.empty()) variants.emplace_back();
    return variants;
}

} // namespace osgParticleLesson
