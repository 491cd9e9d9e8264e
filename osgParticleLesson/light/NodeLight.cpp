#include "light/NodeLight.h"

#include "cpu/ShownParticles.h"

namespace osgParticleLesson {
namespace {

using PuffCode = ShownCode<drawn::Color + 3, drawn::Size, drawn::Aspect, drawn::Glow>;
using LampCode =
    ShownCode<drawn::Color, drawn::Color + 1, drawn::Color + 2, drawn::Color + 3, drawn::Size, drawn::Aspect>;
constexpr std::size_t mostLitPages = 4;

/// The centre and the spread of some light.
struct LightSum {
    void add(const osg::Vec3f& place, float size, const osg::Vec3f& light) {
        const float weight = light.x() + light.y() + light.z();
        color += light;
        places += osg::Vec3d(place) * weight;
        squares += (place.length2() + 0.25 * size * size) * weight;
    }

    Lamp lampFrom(const osg::Vec3d& origin) const {
        const double total = color.x() + color.y() + color.z();
        if (!(total > 0.0)) return {};
        return {origin + places / total, color,
                static_cast<float>(std::sqrt(std::max(squares / total - (places / total).length2(), 1e-4)))};
    }

    osg::Vec3f color;
    osg::Vec3d places;
    double squares = 0.0;
};

} // namespace

void NodeLight::read(const CompiledEffect& compiled, const std::vector<Silhouette>& silhouettes, const Frame& frame) {
    puffs.clear();
    lamp = {};
    origin = frame.inputs.anchor();

    const CpuFrame* const particles = CpuFrame::of(frame);
    if (!particles) return;
    const Inputs& inputs = inputsWithoutEye(frame);
    const auto scale =
        static_cast<float>(osg::Matrixd::transform3x3(osg::Vec3d(osg::X_AXIS), frame.localToWorld).length());
    const osg::Matrixf fromNode(frame.localToWorld * osg::Matrixd::translate(-origin));
    const osg::Vec3f anchor = origin;
    LightSum sum;
    for (const Silhouette& silhouette : silhouettes) {
        const Look& look = silhouette.emitter->look;
        const auto placeAt = [&](const ShownPage& page, std::uint32_t index) {
            return look.inWorld ? page.placeAt(index, anchor) : page.vectorAt(drawn::Position, index) * fromNode;
        };
        const auto areaAt = [&](const ShownPage& page, std::uint32_t index) {
            return osg::square(page.at(drawn::Size, index) * scale) * page.at(drawn::Aspect, index) *
                   silhouette.meanAlpha * frame.sampleWeight;
        };
        const CpuFrame::Emitter& own = particles->emitters[silhouette.index];
        if (silhouette.emitter->isVolume && !look.isEverywhere)
            forEachShownPage(compiled.derived<PuffCode>().emitters[silhouette.index], own, inputs, mostLitPages,
                             [&](const ShownPage& page, float weight) {
                                 for (std::uint32_t index = 0; index < page.count; ++index) {
                                     // Optical depth rises faster than alpha does.
                                     const float alpha = std::min(page.at(drawn::Color + 3, index), 2.0F) *
                                                         (1.0F - page.at(drawn::Glow, index));
                                     const float crossSection =
                                         areaAt(page, index) * weight * alpha * (1.0F + 0.45F * alpha);
                                     if (crossSection > 0.0F && crossSection < 1e15F)
                                         puffs.push_back({placeAt(page, index),
                                                          0.5F * page.at(drawn::Size, index) * scale, crossSection});
                                 }
                             });
        if (look.lightPower > 0.0 && !look.isEverywhere)
            forEachShownPage(compiled.derived<LampCode>().emitters[silhouette.index], own, inputs, mostLitPages,
                             [&](const ShownPage& page, float weight) {
                                 for (std::uint32_t index = 0; index < page.count; ++index)
                                     sum.add(placeAt(page, index), page.at(drawn::Size, index) * scale,
                                             page.vectorAt(drawn::Color, index) *
                                                 (areaAt(page, index) * page.at(drawn::Color + 3, index) * weight *
                                                  static_cast<float>(look.lightPower)));
                             });
    }
    lamp = sum.lampFrom(origin);
}

} // namespace osgParticleLesson
