#include "sight/SightCloud.h"

#include "base/Prefetch.h"
#include "sight/SightPieces.h"
#include "sight/TubeLink.h"

namespace osgParticleLesson {
namespace {

template <int... Slots> struct SightSlots {
    using Code = ShownCode<Slots...>;
    static constexpr std::array<int, sizeof...(Slots)> all{Slots...};
};

using Needed =
    SightSlots<drawn::Color + 3, drawn::Size, drawn::Axis, drawn::Axis + 1, drawn::Axis + 2, drawn::Aspect,
               drawn::Stretch, drawn::Turn, drawn::Up, drawn::Up + 1, drawn::Up + 2, drawn::Pivot, drawn::Pivot + 1,
               drawn::Cell, drawn::Glow, drawn::Along, drawn::Facing, drawn::Grid, drawn::Grid + 1>;

/// What each emitter's render kernel says of all its particles. For CompiledEffect::derived().
struct SightPlan {
    struct Emitter {
        bool hides = false;
        bool hasOffset = false;
        std::array<bool, drawn::Count> isColumn{}; ///< Whether the slot differs between particles.
    };

    explicit SightPlan(const CompiledEffect& compiled) {
        for (const CompiledEmitter& emitter : compiled.emitters) {
            Emitter& own = emitters.emplace_back(Emitter{canHide(emitter)});
            const std::vector<bool> varies = findVarying(emitter.render);
            for (const Kernel::Output& output : emitter.render.outputs) {
                own.isColumn.at(output.slot) = varies[output.instruction];
                const Instruction& result = emitter.render.code[output.instruction];
                if (output.slot >= drawn::Offset && output.slot < drawn::Offset + 3)
                    own.hasOffset = own.hasOffset || result.op != Op::Constant || floatOf(result.immediate) != 0.0F;
            }
        }
    }

    std::vector<Emitter> emitters;
};

osg::Vec3f unitOr(osg::Vec3f vector, const osg::Vec3f& otherwise) {
    return vector.normalize() > 1e-12F ? vector : otherwise;
}

osg::Vec3f centerOf(const osg::Vec4f& sphere) { return {sphere.x(), sphere.y(), sphere.z()}; }

/// The alpha at `place`, from a mipmap with about 32 texels across each cell. The image is `cells` cells wide.
float alphaAt(const osg::Image& image, const osg::Vec2f& place, float cells) {
    unsigned int level = 0;
    while (level + 1 < image.getNumMipmapLevels() && static_cast<float>(image.s() >> level) > 48.0F * cells) ++level;
    const int width = std::max(image.s() >> level, 1);
    const int height = std::max(image.t() >> level, 1);
    const std::size_t texel =
        std::clamp(static_cast<int>(place.y() * static_cast<float>(height)), 0, height - 1) * width +
        std::clamp(static_cast<int>(place.x() * static_cast<float>(width)), 0, width - 1);
    const unsigned char* const data = image.getMipmapData(level);
    return image.getDataType() == GL_FLOAT ? reinterpret_cast<const float*>(data)[4 * texel + 3]
                                           : static_cast<float>(data[4 * texel + 3]) / 255.0F;
}

} // namespace

bool SightCloud::hasAny(const CompiledEffect& compiled, const Silhouette& silhouette, const Frame& frame) {
    return frame.particlesOf(silhouette.index).count > 0 &&
           compiled.derived<SightPlan>().emitters[silhouette.index].hides;
}

void SightCloud::read(const CompiledEffect& compiled, const Silhouette& silhouette, const Frame& frame) {
    look = &silhouette.emitter->look;
    _cells = silhouette.cells;
    _image = silhouette.image ? silhouette.image->getImage(0) : nullptr;
    _isOpaque = silhouette.isOpaque;
    anchor = look->inWorld ? frame.inputs.anchor() : osg::Vec3d();
    up = frame.inputs.vector((look->inWorld ? input::UprightInWorld : input::UprightInLocal) + 6);
    _scale =
        static_cast<float>(look->inWorld ? frame.localToWorld.getScale().x() : 1.0) * std::sqrt(frame.sampleWeight);

    const Particles particles = frame.particlesOf(silhouette.index);
    const SightPlan::Emitter& plan = compiled.derived<SightPlan>().emitters[silhouette.index];
    const std::array<bool, drawn::Count>& isColumn = plan.isColumn;
    for (const int slot : Needed::all) _columns.at(slot).resize(isColumn.at(slot) ? particles.count : 0);
    _spheres.resize(particles.count);
    _hasOffset = plan.hasOffset;
    _isStretched = isColumn[drawn::Stretch] || look->facing >= Look::Facing::Velocity || look->isSwitched;

    constexpr std::size_t particlesPerTask = 8192;
    const osg::Matrixd offsetAxes = look->inWorld ? frame.localToWorld : osg::Matrixd();
    const Code& code = compiled.derived<Needed::Code>().emitters[silhouette.index];
    forBlockRanges(particles, particlesPerTask, [&](Span<const Block> blocks, std::size_t first) {
        auto launcher = launchShown(code, [&](const ShownSegment& shown) {
            for (const int slot : Needed::all) {
                if (isColumn.at(slot)) std::copy_n(shown.column(slot), shown.count, &_columns.at(slot)[shown.first]);
                else if (shown.first == 0) _constants.at(slot) = shown.at(slot, 0);
            }
            readSpheres(shown, offsetAxes);
        });
        launcher.add(blocks, frame.inputs, 0, first);
        launcher.finish();
    });
    buildTree();
}

void SightCloud::readSpheres(const ShownSegment& shown, const osg::Matrixd& offsetAxes) {
    const osg::Vec3f from = anchor;
    const auto reach = static_cast<float>(look->radius) * _scale;
    const auto placeAlong = [&](int axis) {
        return [anchors = shown.column(drawn::Anchor + axis), positions = shown.column(drawn::Position + axis),
                origin = from[axis]](std::size_t index) { return (anchors[index] - origin) + positions[index]; };
    };
    const auto x = placeAlong(0);
    const auto y = placeAlong(1);
    const auto z = placeAlong(2);
    const float* const sizes = shown.column(drawn::Size);
    const float* const aspects = shown.column(drawn::Aspect);

    // The restrict qualifier rules out aliasing with the columns, so the compiler vectorises the loop.
    osg::Vec4f* HWY_RESTRICT const own = &_spheres[shown.first];
    for (std::size_t index = 0, count = shown.count; index < count; ++index) {
        const float aspect = aspects[index];
        own[index].set(x(index), y(index), z(index), sizes[index] * (aspect > 1.0F ? aspect : 1.0F) * reach);
    }
    for (std::uint32_t index = 0; _hasOffset && index < shown.count; ++index)
        own[index] += osg::Vec4f(osg::Matrixd::transform3x3(shown.vectorAt(drawn::Offset, index), offsetAxes), 0.0F);
    for (std::uint32_t index = 0; _isStretched && index < shown.count; ++index)
        if (own[index].w() > 0.0F)
            own[index].w() += shown.at(drawn::Stretch, index) * shown.vectorAt(drawn::Axis, index).length() * reach;
}

bool SightCloud::joins(std::size_t point, std::size_t other) const {
    return look->longestLink == 0.0 ||
           (centerOf(_spheres[point]) - centerOf(_spheres[other])).length() <= look->longestLink * _scale;
}

void SightCloud::buildTree() {
    if (look->primitive != Look::Primitive::Ribbon) return tree.build(_spheres, SphereTree::Order::Hilbert);
    std::vector<osg::Vec4f> links;
    for (std::size_t index = 1; index < _spheres.size(); ++index) {
        const float length = (centerOf(_spheres[index]) - centerOf(_spheres[index - 1])).length();
        links.emplace_back(
            (centerOf(_spheres[index]) + centerOf(_spheres[index - 1])) / 2.0F,
            joins(index - 1, index) ? length / 2.0F + std::max(_spheres[index].w(), _spheres[index - 1].w()) : 0.0F);
    }
    tree.build(links, SphereTree::Order::Hilbert);
}

float SightCloud::alphaOfPicture(std::uint32_t index, const osg::Vec2f& place) const {
    if (!(place.x() >= 0.0F && place.x() <= 1.0F && place.y() >= 0.0F && place.y() <= 1.0F)) return 0.0F;
    const auto cell = static_cast<int>(std::clamp(at(drawn::Cell, index), 0.0F, 1e6F));
    if (!_cells.empty()) return alphaAt(*_cells[cell % _cells.size()], place, 1.0F);
    if (!_image) return std::max(1.0F - 4.0F * (place - osg::Vec2f(0.5F, 0.5F)).length2(), 0.0F);

    // Cells count from the top left.
    const auto across = static_cast<int>(at(drawn::Grid, index));
    const auto down = static_cast<int>(at(drawn::Grid + 1, index));
    const int row = down - 1 - cell / across % down;
    return alphaAt(*_image,
                   {(static_cast<float>(cell % across) + place.x()) / static_cast<float>(across),
                    (static_cast<float>(row) + place.y()) / static_cast<float>(down)},
                   static_cast<float>(across));
}

/// Returns a sprite's alpha where the line crosses it. The sprite is placed as in spriteVertex.glsl, for an upright
/// camera that looks along the line.
SightCloud::Crossing SightCloud::crossSprite(std::uint32_t index, const Sight& sight) const {
    const auto facing = static_cast<Look::Facing>(at(drawn::Facing, index));
    const osg::Vec3f center = centerOf(_spheres[index]) - sight.start;
    const osg::Vec3f back = facing == Look::Facing::Screen
                                ? -sight.direction
                                : unitOr(-center - sight.direction * sight.skipped, -sight.direction);
    osg::Vec2f size = osg::Vec2f(1.0F, at(drawn::Aspect, index)) * (at(drawn::Size, index) * _scale);
    osg::Vec3f right = unitOr(up ^ back, osg::X_AXIS);
    osg::Vec3f top = back ^ right;
    if (facing >= Look::Facing::Velocity) {
        const osg::Vec3f axis = unitOr(vectorAt(drawn::Axis, index), up);
        size.y() += vectorAt(drawn::Axis, index).length() * at(drawn::Stretch, index);
        right = unitOr(facing == Look::Facing::Normal ? vectorAt(drawn::Up, index) ^ axis : axis ^ back, right);
        top = facing == Look::Facing::Normal ? axis ^ right : facing == Look::Facing::Axis ? axis : back ^ right;
        if (facing == Look::Facing::Velocity) size.y() = size.x() + (size.y() - size.x()) * (axis ^ back).length();
    }
    const osg::Vec3f normal = right ^ top;
    const float distance = center * normal / (sight.direction * normal);
    if (!(distance > 0.0F && distance < sight.length)) return {};

    const osg::Vec3f offset = sight.direction * distance - center;
    osg::Vec2f place(offset * right, offset * top);
    if (look->primitive == Look::Primitive::Mesh) return {distance, place.length() < 0.5F * size.x() ? 1.0F : 0.0F};
    if (const float angle = 2.0F * osg::PIf * at(drawn::Turn, index); angle != 0.0F)
        place.set(place * osg::Vec2f(std::cos(angle), std::sin(angle)),
                  place * osg::Vec2f(-std::sin(angle), std::cos(angle)));
    return {distance, alphaOfPicture(index, {place.x() / size.x() + 0.5F + at(drawn::Pivot, index),
                                             place.y() / size.y() + 0.5F + at(drawn::Pivot + 1, index)})};
}

SightCloud::Crossing SightCloud::crossLink(std::uint32_t index, const Sight& sight) const {
    const osg::Vec3f first = centerOf(_spheres[index]) - sight.start;
    const osg::Vec3f along = centerOf(_spheres[index + 1]) - centerOf(_spheres[index]);
    const osg::Vec3f right =
        unitOr(along ^ (look->facing == Look::Facing::Normal ? up : -sight.direction), osg::X_AXIS);
    const osg::Vec3f normal = right ^ along;
    const float distance = first * normal / (sight.direction * normal);
    const osg::Vec3f offset = sight.direction * distance - first;
    const float share = offset * along / along.length2();
    if (!(distance > 0.0F && distance < sight.length && share >= 0.0F && share < 1.0F)) return {};
    const auto mixed = [&](int slot) { return at(slot, index) + (at(slot, index + 1) - at(slot, index)) * share; };
    return {distance, alphaOfPicture(index, {offset * right / (mixed(drawn::Size) * _scale) + 0.5F,
                                             1.0F - std::min(mixed(drawn::Along), 1.0F)})};
}

void SightCloud::crossTube(std::uint32_t index, const Sight& sight,
                           const std::function<void(const Crossing&)>& take) const {
    const auto endAt = [&](std::uint32_t point) {
        return TubeLink::End{centerOf(_spheres[point]) - sight.start, 0.5F * at(drawn::Size, point) * _scale,
                             std::max(at(drawn::Color + 3, point), 0.0F) * (1.0F - at(drawn::Glow, point)),
                             at(drawn::Up + 1, point)};
    };
    const auto neighbourOf = [&](std::uint32_t point, std::uint32_t other) -> std::optional<osg::Vec3f> {
        if (other >= _spheres.size() || !joins(point, other)) return std::nullopt;
        return endAt(other).center;
    };
    const TubeLink link{neighbourOf(index, index - 1), endAt(index), endAt(index + 1),
                        neighbourOf(index + 1, index + 2)};
    const auto takeLayer = [&](float distance, float opacity) {
        if (distance > 0.0F && distance < sight.length) take({distance, opacity});
    };
    link.cross(sight.direction, -sight.skipped, up, std::cref(takeLayer));
}

SightCloud::Crossing SightCloud::crossParticle(std::uint32_t index, const Sight& sight) const {
    const auto [distance, shown] =
        look->primitive == Look::Primitive::Ribbon ? crossLink(index, sight) : crossSprite(index, sight);
    const float alpha = std::clamp(shown * at(drawn::Color + 3, index), 0.0F, 1.0F);
    return {distance, _isOpaque ? std::round(alpha) : alpha * (1.0F - at(drawn::Glow, index))};
}

void SightCloud::prefetch(std::uint32_t index) const {
    prefetchLines(&_spheres[index]);
    for (const int slot : {drawn::Color + 3, +drawn::Size, +drawn::Turn, +drawn::Cell})
        if (!_columns[slot].empty()) prefetchLines(&_columns[slot][index]);
}

void SightCloud::cross(Sight sight, SphereTree::Branch branch, Obscuration& obscuration) const {
    const float whole = sight.skipped + sight.length;
    const auto goesOn = [&] {
        if (const double reach = obscuration.findReach(); reach < 1.0)
            sight.length = static_cast<float>(reach * whole - sight.skipped);
        return sight.length > 0.0F;
    };
    const auto take = [&](const Crossing& found) {
        if (found.opacity > 0.0F) obscuration.addParticle((sight.skipped + found.distance) / whole, found.opacity);
    };
    const auto passThrough = [&](const std::uint32_t* indices, std::size_t count) {
        // The line may go dark long before the last of them.
        constexpr std::size_t particlesPerLook = 16;
        for (std::size_t place = 0; place < count; ++place) prefetch(indices[place]);
        for (std::size_t place = 0; place < count;) {
            for (const std::size_t end = std::min(place + particlesPerLook, count); place < end; ++place)
                if (look->isTube()) crossTube(indices[place], sight, std::cref(take));
                else take(crossParticle(indices[place], sight));
            if (!goesOn()) return false;
        }
        return true;
    };
    if (goesOn()) tree.forEachOn(sight, branch, std::cref(passThrough));
}

} // namespace osgParticleLesson
