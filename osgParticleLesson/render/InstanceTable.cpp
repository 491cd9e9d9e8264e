#include "render/InstanceTable.h"

#include "cpu/TexelLanes.h"

namespace osgParticleLesson {

osg::Vec3f nodeVelocityIn(const View& view) {
    return osg::Matrixd::transform3x3(view.inputs.vector(input::Velocity), view.worldToView);
}

osg::Matrixd uprightToView(const View& view, const Look& look) {
    return uprightAt(view.frame.globe.get(), view.placeOf(look)) * view.worldToView;
}

void InstanceRow::write(const Material& material, const View& view, float* target) const {
    std::array<osg::Vec4f, fixedTexels> texels{osg::Vec4f(view.up, floatOf(static_cast<std::uint32_t>(particles))),
                                               osg::Vec4f(view.eyeAnchor, daylight), detail.texel()};
    const auto put = [&](std::size_t first, const osg::Matrixd& matrix) {
        for (int axis = 0; axis < 3; ++axis)
            texels[first + axis] = osg::Vec4d(matrix(0, axis), matrix(1, axis), matrix(2, axis), matrix(3, axis));
    };
    put(3, view.worldToView);
    put(6, view.nodeToView);

    // The upright axes need no translation, so the velocity takes its place.
    const Look& look = material.look();
    osg::Matrixd upright =
        look.primitive == Look::Primitive::Mesh || look.isEverywhere ? uprightToView(view, look) : osg::Matrixd();
    upright.setTrans(nodeVelocityIn(view));
    put(9, upright);
    lanes::copyTexels(texels[0].ptr(), fixedTexels, target);

    for (std::size_t texel = 0; texel < material.inputTexels(); ++texel) {
        std::array<float, 4> words{};
        for (std::size_t word = 0; word < words.size() && 4 * texel + word < material.inputs.size(); ++word)
            words[word] = floatOf(view.inputs.words()[material.inputs[4 * texel + word]]);
        if (texel + 1 == material.inputTexels()) words.back() = floatOf(lightBlock);
        lanes::copyTexels(words.data(), 1, target + 4 * (fixedTexels + texel));
    }
}

} // namespace osgParticleLesson
