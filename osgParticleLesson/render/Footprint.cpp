#include "render/Footprint.h"

#include "base/Affine.h"
#include "cpu/ShownParticles.h"

namespace osgParticleLesson {

void Footprint::add(const Footprint& other) {
    pixels += other.pixels;
    largePixels += other.largePixels;
    nearestLarge = std::min(nearestLarge, other.nearestLarge);
    farthestLarge = std::max(farthestLarge, other.farthestLarge);
}

Footprint measureFootprint(Span<const Material::Member> members, const View& view, const Screen& screen) {
    using SizeCode = ShownCode<drawn::Color + 3, drawn::Size, drawn::Aspect, drawn::Stretch, drawn::Axis,
                               drawn::Axis + 1, drawn::Axis + 2>;
    constexpr std::size_t mostSampled = 4096;
    constexpr double narrowestLarge = 40.0;
    const CompiledEffect& compiled = *view.frame.compiled;
    const double scale = view.nodeToView.getScale().x() * std::abs(screen.projection(1, 1)) * screen.size.y() / 2.0;
    const bool inPerspective = isPerspectiveProjection(screen.projection);
    Footprint all;
    for (const Material::Member& member : members) {
        const std::size_t index = member.index;
        const bool inWorld = compiled.emitters[index].look.inWorld;
        const osg::Matrixd& toView = inWorld ? view.worldToView : view.nodeToView;
        const BlockSample sample(view.frame.particlesOf(index), mostSampled);
        auto launcher = launchShown(
            compiled.derived<SizeCode>().emitters[index], [&, weight = sample.weight()](const ShownSegment& shown) {
                for (std::uint32_t each = 0; each < shown.count; ++each) {
                    const osg::Vec3d center =
                        osg::Vec3d(shown.placeAt(each, inWorld ? view.eyeAnchor : osg::Vec3d())) * toView;
                    const osg::Vec4d clip = osg::Vec4d(center, 1.0) * screen.projection;
                    const double size = shown.at(drawn::Size, each);
                    if (!(clip.w() > 0.0 && size > 0.0 && shown.at(drawn::Color + 3, each) > 0.0F)) continue;
                    const double width = std::max(size * scale / clip.w(), 1.0);
                    const double length = size * shown.at(drawn::Aspect, each) +
                                          shown.at(drawn::Stretch, each) * shown.vectorAt(drawn::Axis, each).length();
                    const auto within = [&](int axis, double side) {
                        const double middle = (clip[axis] / clip.w() + 1.0) / 2.0 * screen.size[axis];
                        return std::max(
                            std::min(middle + side / 2.0, screen.size[axis]) - std::max(middle - side / 2.0, 0.0), 0.0);
                    };
                    const double pixels = within(0, width) * within(1, std::max(length * scale / clip.w(), 1.0)) *
                                          weight * view.frame.sampleWeight;
                    const auto distance = static_cast<float>(inPerspective ? center.length() : -center.z());
                    Footprint own{pixels};
                    if (pixels > 0.0 && width >= narrowestLarge)
                        own = {pixels, pixels, 0.99F * distance, 1.01F * distance};
                    all.add(own);
                }
            });
        sample.forEachRange([&](Span<const Block> blocks) { launcher.add(blocks, view.inputs, 0); });
        launcher.finish();
    }
    return all;
}

} // namespace osgParticleLesson
