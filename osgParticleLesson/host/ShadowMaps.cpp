#include "host/ShadowMaps.h"

#include "host/PositionalState.h"
#include "host/StateStacks.h"

#include <osg/TexGen>
#include <osg/Texture2D>

namespace osgParticleLesson::host {

ShadowLayers findShadowLayers(const osg::State& state) {
    static const std::string unitName = "oe_shadow_map";
    static const std::string matricesName = "oe_shadow_matrix";
    ShadowLayers layers;
    const auto found = state.getUniformMap().find(matricesName);
    if (found == state.getUniformMap().end() || found->second.uniformVec.empty() ||
        !readUniform(state, unitName, layers.unit))
        return layers;
    const osg::Uniform& matrices = *found->second.uniformVec.back().first;
    while (layers.count < std::min<std::size_t>(matrices.getNumElements(), layers.fromView.size()) &&
           matrices.getElement(layers.count, layers.fromView.at(layers.count)))
        ++layers.count;
    return layers;
}

std::size_t findShadowMaps(const osg::State& state, std::array<ShadowMap, 2>& maps) {
    std::size_t count = 0;
    for (unsigned int unit = 0; unit < state.getTextureAttributeMapList().size() && count < maps.size(); ++unit) {
        const auto& attributes = state.getTextureAttributeMapList()[unit];
        const auto stack = attributes.find({osg::StateAttribute::TEXTURE, 0});
        if (stack == attributes.end() || stack->second.attributeVec.empty()) continue;
        const auto* const texture = dynamic_cast<const osg::Texture2D*>(stack->second.attributeVec.back().first);
        const Positioned found =
            texture && texture->getShadowComparison() ? findPositionedTexGen(state, unit) : Positioned();
        const auto* const generator = dynamic_cast<const osg::TexGen*>(found.attribute);
        if (!generator || generator->getMode() != osg::TexGen::EYE_LINEAR) continue;
        osg::Matrixd planes;
        for (int coordinate = 0; coordinate < 4; ++coordinate)
            for (int row = 0; row < 4; ++row)
                planes(row, coordinate) = generator->getPlane(static_cast<osg::TexGen::Coord>(coordinate))[row];
        maps.at(count++) = {static_cast<int>(unit),
                            osg::Matrixd::inverse(found.toView.value_or(osg::Matrixd())) * planes};
    }
    return count;
}

} // namespace osgParticleLesson::host
