#include "render/Footprint.h"

#include "cpu/ShownParticles.h"

namespace osgParticleLesson {

void Footprint::add(const Footprint& other) {
    pixels += other.pixels;
    fixedPixels += other.fixedPixels;
    largePixels += other.largePixels;
    nearestLarge = std::min(nearestLarge, other.nearestLarge);
    farthestLarge = std::max(farthestLarge, other.farthestLarge);
}

Footprint measureFootprint(const CompiledEffect& compiled, const Material& material, const View& view,
                           const Screen& screen) {
    using SizeCode = ShownCode<drawn::Color + 3, drawn::Size, drawn::Aspect, drawn::Stretch, drawn::Axis,
                               drawn::Axis + 1, drawn::Axis + 2>;
    constexpr std::size_t mostPages = 16;
    constexpr double narrowestLarge = 40.0;
    const CpuFrame* const particles = CpuFrame::of(view.frame);
    const double scale = view.nodeToView.getScale().x() * std::abs(screen.projection(1, 1)) * screen.size.y() / 2.0;
    const bool inPerspective = screen.projection(3, 3) == 0.0;
    Footprint all;
    for (std::size_t member = 0; particles && member < material.members.size(); ++member) {
        const std::size_t index = material.members[member].index;
        const bool inWorld = compiled.emitters[index].look.inWorld;
        const osg::Matrixd& toView = inWorld ? view.worldToView : view.nodeToView;
        forEachShownPage(
            compiled.derived<SizeCode>().emitters[index], particles->emitters[index], view.inputs, mostPages,
            [&](const ShownPage& page, float weight) {
                for (std::uint32_t each = 0; each < page.count; ++each) {
                    const osg::Vec3d center =
                        osg::Vec3d(page.placeAt(each, inWorld ? view.eyeAnchor : osg::Vec3d())) * toView;
                    const osg::Vec4d clip = osg::Vec4d(center, 1.0) * screen.projection;
                    const double size = page.at(drawn::Size, each);
                    if (!(clip.w() > 0.0 && size > 0.0 && page.at(drawn::Color + 3, each) > 0.0F)) continue;
                    const double width = std::max(size * scale / clip.w(), 1.0);
                    const double length = size * page.at(drawn::Aspect, each) +
                                          page.at(drawn::Stretch, each) * page.vectorAt(drawn::Axis, each).length();
                    const auto within = [&](int axis, double side) {
                        const double middle = (clip[axis] / clip.w() + 1.0) / 2.0 * screen.size[axis];
                        return std::max(
                            std::min(middle + side / 2.0, screen.size[axis]) - std::max(middle - side / 2.0, 0.0), 0.0);
                    };
                    const double pixels = within(0, width) * within(1, std::max(length * scale / clip.w(), 1.0)) *
                                          weight * view.frame.sampleWeight;
                    const auto distance = static_cast<float>(inPerspective ? center.length() : -center.z());
                    Footprint own{pixels, compiled.emitters[index].isBudgeted ? 0.0 : pixels};
                    if (pixels > 0.0 && width >= narrowestLarge)
                        own = {pixels, own.fixedPixels, pixels, 0.99F * distance, 1.01F * distance};
                    all.add(own);
                }
            });
    }
    return all;
}

} // namespace osgParticleLesson
