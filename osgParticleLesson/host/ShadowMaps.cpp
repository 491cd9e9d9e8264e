#include "host/ShadowMaps.h"

#include "host/PositionalState.h"

#include <osg/TexGen>
#include <osg/Texture2D>

namespace osgParticleLesson::host {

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
