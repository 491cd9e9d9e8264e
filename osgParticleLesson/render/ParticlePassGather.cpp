// The part of ParticlePass that writes its items into the stream buffer, and gives the order their distances.

#include "base/Affine.h"
#include "cpu/TexelLanes.h"
#include "render/ArrayPlanes.h"
#include "render/InstanceTable.h"
#include "render/ParticlePass.h"
#include "render/SpriteSum.h"

#include <numeric>

namespace osgParticleLesson {

/// Gathers tasks. All threads share it.
class ParticlePass::Gatherer {
public:
    Gatherer(ParticlePass& pass, const osg::State& state, bool needsOrder)
        : _pass(pass), _range(pass._range), _screenSize(screenOf(state).size),
          _order(needsOrder ? &pass._order : nullptr) {}

    void gather(const Task& task) const;

private:
    /// One item, while its members are written in turn.
    struct Cursor {
        Inputs inputs; ///< The view's.
        const Item* item;
        std::optional<View> view;
        float daylight;
        std::size_t texel;    ///< Where the member at hand starts, from the start of the pass's range.
        std::size_t particle; ///< The number of its first particle.
        SpriteRecords::Target target;
    };

    void begin(Cursor& cursor, const Item& item) const;
    void aim(Cursor& cursor, std::size_t member) const;
    void addToOrder(const Cursor& cursor, bool isSorted, const float* centers, std::size_t first,
                    std::uint32_t count) const;
    void gatherMember(Span<Cursor> cursors, std::size_t member) const;
    void gatherSums(Span<Cursor> cursors, std::size_t member) const;

    const ParticlePass& _pass;
    const StreamBuffer::Range& _range;
    osg::Vec2d _screenSize;
    DrawOrder* _order; ///< Null if the particles are drawn as they are numbered, with one call.
};

void ParticlePass::Gatherer::begin(Cursor& cursor, const Item& item) const {
    const Material& material = *item.seen->material;
    const Group& group = _pass._groups[item.group];
    const View& view = cursor.view.emplace(*item.seen->modelView, *item.seen->projection, _screenSize.y(),
                                           *item.seen->frame, cursor.inputs);
    cursor.item = &item;
    cursor.daylight =
        material.has(SpriteStyle::Lighting) ? view.findDaylight(material.look(), group.lights->sunInView) : 1.0F;
    cursor.texel = item.firstTexel + item.lightTexels;
    cursor.particle = item.firstParticle;
    if (item.lightTexels > 0)
        LightBlock::write(*item.seen, view, *group.lights, *group.shadows, _range.data + 4 * item.firstTexel);
    if (item.isArray)
        InstanceRow{item.count, item.shown->detail, cursor.daylight,
                    static_cast<std::uint32_t>(_range.first + item.firstTexel)}
            .write(material, view, _range.data + 4 * (group.firstRow + item.row * InstanceRow::texelsFor(material)));
}

/// Sets the cursor's target for a member, and moves its texel past that.
void ParticlePass::Gatherer::aim(Cursor& cursor, std::size_t member) const {
    const Item& item = *cursor.item;
    const Shown& shown = item.shown[member];
    const bool isSummed = shown.isSummed && !item.isArray;
    cursor.target = {_range.data + 4 * cursor.texel,
                     static_cast<std::uint32_t>(_range.first + cursor.texel),
                     isSummed ? 1 : shown.particles.count,
                     static_cast<std::uint32_t>(_range.first + item.firstTexel),
                     item.image,
                     &shown};
    if (isSummed) cursor.texel += SpriteRecords::texelsOfOne;
    else if (!item.isArray && shown.particles.count > 0)
        cursor.texel += item.recordsOf(item.seen->material->members[member])->texelsFor(shown.particles.count);
}

/// `centers` is the first of three columns, arrayStride apart, with the particles' places in the view. It may be null
/// if they are not sorted and the pass has no cuts. `first` counts within the member.
void ParticlePass::Gatherer::addToOrder(const Cursor& cursor, bool isSorted, const float* centers, std::size_t first,
                                        std::uint32_t count) const {
    const Item& item = *cursor.item;
    const auto firstEntry =
        static_cast<std::uint32_t>(cursor.target.texel + (item.isArray ? 0 : SpriteRecords::headerTexels) + first);
    if (!_order) {
        auto* const entries =
            reinterpret_cast<std::uint32_t*>(_range.data + 4 * _pass._orderTexel) + cursor.particle + first;
        return std::iota(entries, entries + count, firstEntry);
    }
    const float* const z = centers ? centers + 2 * arrayStride : nullptr;
    std::array<float, launchLanes> distances; // NOLINT(cppcoreguidelines-pro-type-member-init): filled next
    if (!isSorted || !centers) std::fill_n(distances.begin(), count, item.distance);
    else if (isPerspectiveProjection(*item.seen->projection))
        lanes::findLengths(centers, centers + arrayStride, z, count, distances.data());
    else std::transform(z, z + count, distances.begin(), std::negate<>());
    if (item.seen->material->isFlatStrip())
        for (std::uint32_t index = 0; index < count; ++index) distances[index] += Material::flatStripBias;

    // OSG orders the host's objects by depth, so that decides which of them a particle is behind.
    const std::vector<float>& cuts = _pass._cuts;
    std::array<std::uint32_t, launchLanes> parts; // NOLINT(cppcoreguidelines-pro-type-member-init): filled next
    const auto partAt = [&](float depth) {
        return static_cast<std::uint32_t>(std::lower_bound(cuts.begin(), cuts.end(), depth, std::greater<>()) -
                                          cuts.begin());
    };
    if (z && !cuts.empty()) {
        const auto [farthest, nearest] = std::minmax_element(z, z + count);
        if (const std::uint32_t part = partAt(-*farthest); part == partAt(-*nearest))
            std::fill_n(parts.begin(), count, part);
        else std::transform(z, z + count, parts.begin(), [&](float each) { return partAt(-each); });
    }
    _order->set(cursor.particle + first, count, distances.data(), firstEntry, cuts.empty() ? nullptr : parts.data());
}

void ParticlePass::Gatherer::gatherSums(Span<Cursor> cursors, std::size_t member) const {
    if (std::none_of(cursors.begin(), cursors.end(), [](const Cursor& each) { return each.target.shown->isSummed; }))
        return;
    const ViewItem& example = *cursors[0].item->seen;
    const Material::Member& own = example.material->members[member];
    thread_local std::vector<SpriteSum> ofThisThread;
    ofThisThread.clear();
    for (const Cursor& cursor : cursors) {
        const View& view = *cursor.view;
        const osg::Vec3d center = osg::Vec3d(view.frame.extents[own.index].sphere.center()) * view.nodeToView;
        osg::Vec3d sight = osg::Matrixd::transform3x3(
            own.emitter->look.inWorld ? view.worldToView : view.nodeToView,
            isPerspectiveProjection(*cursor.item->seen->projection) ? center : osg::Vec3d(osg::Z_AXIS));
        sight.normalize();
        ofThisThread.emplace_back(own, sight);
    }
    Launcher launcher(example.frame->compiled->derived<SeenCode>().emitters[own.index],
                      [](const Interpreter& interpreter, Span<const lanes::Segment> segments) {
                          for (const lanes::Segment& segment : segments)
                              ofThisThread[segment.owner].add(segment, interpreter);
                      });
    for (std::size_t index = 0; index < cursors.size(); ++index)
        if (const Shown& shown = *cursors[index].target.shown; shown.isSummed)
            launcher.add(shown.particles.blocks, cursors[index].inputs, index);
    launcher.finish();

    for (std::size_t index = 0; index < cursors.size(); ++index) {
        const Cursor& cursor = cursors[index];
        const Shown& shown = *cursor.target.shown;
        if (!shown.isSummed) continue;
        const ViewItem& seen = *cursor.item->seen;
        const osg::Matrixd& toView = *seen.modelView;
        const osg::Vec3d center = osg::Vec3d(seen.frame->extents[own.index].sphere.center()) * toView;
        const double pixel = std::abs((*seen.projection)(2, 3) * center.z() + (*seen.projection)(3, 3)) /
                             (ViewDetail::pixelsPerUnit({*seen.projection, _screenSize}) * xScaleOf(toView));
        const float weight = shown.detail.keepsOpacity ? static_cast<float>(seen.frame->particlesOf(own.index).count) /
                                                             static_cast<float>(shown.particles.count)
                                                       : 1.0F;
        own.records->writeOne(cursor.target, *cursor.view, cursor.daylight,
                              ofThisThread[index].slots(static_cast<float>(pixel), weight));
        std::array<float, 3 * arrayStride> centers{};
        for (int axis = 0; axis < 3; ++axis) centers.at(axis * arrayStride) = static_cast<float>(center[axis]);
        addToOrder(cursor, true, centers.data(), 0, 1);
    }
}

void ParticlePass::Gatherer::gatherMember(Span<Cursor> cursors, std::size_t member) const {
    const Item& example = *cursors[0].item;
    const Material& material = *example.seen->material;
    const Material::Member& own = material.members[member];
    const SpriteRecords* const records = example.recordsOf(own);
    const bool isSorted = own.isSorted && (records || material.needsSort);
    const auto particlesOf = [&](const Cursor& cursor) {
        return records && cursor.target.shown->isSummed ? Particles() : cursor.target.shown->particles;
    };
    for (Cursor& cursor : cursors) {
        aim(cursor, member);
        const Particles particles = particlesOf(cursor);
        if (particles.count == 0) continue;
        if (records) records->writeHeader(cursor.target, *cursor.view, cursor.daylight);
        else
            writeArrayPlanes(particles, material.columns, {cursor.item->row, cursor.target.shown->detail.mayThin()},
                             cursor.target.data);
    }
    if (!records && !isSorted && _pass._cuts.empty()) {
        for (const Cursor& cursor : cursors)
            for (std::size_t first = 0; first < cursor.target.particles; first += launchLanes)
                addToOrder(
                    cursor, false, nullptr, first,
                    static_cast<std::uint32_t>(std::min<std::size_t>(cursor.target.particles - first, launchLanes)));
        return;
    }

    const Code& code =
        records ? records->code() : example.seen->frame->compiled->derived<CenterCode>().emitters[own.index];
    const auto write = [&](const Interpreter& interpreter, Span<const lanes::Segment> segments) {
        for (const lanes::Segment& segment : segments) {
            if (records) records->write(cursors[segment.owner].target, segment, interpreter);
            addToOrder(cursors[segment.owner], isSorted, interpreter.extra(seen::Center) + segment.lane, segment.first,
                       segment.count);
        }
    };
    if (cursors.size() == 1) {
        forBlockRanges(particlesOf(cursors[0]), 2 * particlesPerTask, [&](Span<const Block> blocks, std::size_t first) {
            Launcher launcher(code, write);
            launcher.add(blocks, cursors[0].inputs, 0, first);
            launcher.finish();
        });
    } else {
        Launcher launcher(code, write);
        for (std::size_t index = 0; index < cursors.size(); ++index)
            launcher.add(particlesOf(cursors[index]).blocks, cursors[index].inputs, index);
        launcher.finish();
    }
    if (records) gatherSums(cursors, member);
}

void ParticlePass::Gatherer::gather(const Task& task) const {
    thread_local std::vector<Cursor> ofThisThread(itemsPerTask);
    const Span<Cursor> cursors(ofThisThread.data(), task.end - task.begin);
    for (std::size_t index = 0; index < cursors.size(); ++index)
        begin(cursors[index], _pass._items[_pass._gatherOrder[task.begin + index].second]);
    for (std::size_t member = 0; member < cursors[0].item->seen->material->members.size(); ++member) {
        gatherMember(cursors, member);
        for (Cursor& cursor : cursors) cursor.particle += cursor.target.particles;
    }
    for (Cursor& cursor : cursors) cursor.view.reset();
    lanes::finishInterleaving();
}

void ParticlePass::gatherAll(const osg::State& state, std::size_t particles, bool needsOrder) {
    const Gatherer gatherer(*this, state, needsOrder);
    const std::size_t threadsWorthWaking = std::max<std::size_t>(particles / (2 * particlesPerTask), 1);
    parallel::forRanges(_tasks.size(), std::max<std::size_t>(_tasks.size() / threadsWorthWaking, 1),
                        [&](std::size_t begin, std::size_t end) {
                            for (std::size_t index = begin; index < end; ++index) gatherer.gather(_tasks[index]);
                        });
    for (const Task& task : _largeTasks) gatherer.gather(task);
}

} // namespace osgParticleLesson
