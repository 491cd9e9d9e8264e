#include "render/ParticlePass.h"

#include "base/Parallel.h"
#include "host/HostState.h"
#include "render/ArrayPlanes.h"

#include <numeric>

namespace osgParticleLesson {
namespace {

/// Up to about this many unsorted sprites, making their records costs less than a draw call of their own.
constexpr std::size_t mostUnsortedRecords = 2048;

/// A task has about this many particles, or `itemsPerTask` items.
constexpr std::size_t particlesPerTask = 8192;
constexpr std::size_t itemsPerTask = 128;

bool isInPerspective(const osg::Matrixd& projection) { return projection(2, 3) != 0.0; }

} // namespace

/// What the threads that gather have in common.
struct ParticlePass::Gathering {
    std::optional<osg::Vec3d> sun;
    DrawOrder* order;       ///< Null if the particles are drawn as they are numbered, with one call.
    std::uint32_t* entries; ///< Where the order is written, within the mapped range.
};

bool ParticlePass::takes(const ViewItem& item) {
    return item.material->needsSort || (item.material->canBeRecords() && item.count <= mostUnsortedRecords);
}

void ParticlePass::start(std::size_t mostItems) {
    _items.clear();
    _groups.clear();
    _cuts.clear();
    std::size_t tableSize = 2;
    while (tableSize < 2 * mostItems) tableSize *= 2;
    _groupTable.assign(tableSize, 0);
    _sorts = _isUploaded = _hasVolumes = false;
    _isAdditive = true;
    _resolutionDivisor = 1;
}

std::uint32_t ParticlePass::findSpriteGroup(const Material& material, std::uint64_t signature, unsigned int& image) {
    for (std::size_t place = signature >> 32U;; ++place) {
        std::uint32_t& slot = _groupTable[place % _groupTable.size()];
        if (slot == 0) {
            _groups.push_back({_items.size(), signature});
            _groups.back().sprites.style.depth = material.style.depth;
            slot = static_cast<std::uint32_t>(_groups.size());
        }
        Group& group = _groups[slot - 1];
        if (group.signature == signature && group.sprites.admit(material, image)) return slot - 1;
    }
}

void ParticlePass::add(const ViewItem& source, std::uint64_t signature, const DrawNeeds& needs) {
    Item item{&source, needs};

    // Each instance's weather has its own map of the scenery.
    if (source.material->look().isEverywhere && source.frame->hasScenery)
        signature += reinterpret_cast<std::uintptr_t>(&source);
    if (source.material->canBeRecords()) {
        item.group = findSpriteGroup(*source.material, signature, item.image);
    } else {
        item.group = static_cast<std::uint32_t>(_groups.size());
        _groups.push_back({_items.size(), signature, true});
    }
    if (needs.resolutionDivisor > 1 && source.material->canBeReduced()) {
        _groups[item.group].isReducible = true;
        _resolutionDivisor = std::max(_resolutionDivisor, needs.resolutionDivisor);
    }
    _hasVolumes = _hasVolumes || source.material->has(SpriteStyle::Volume);
    _sorts = _sorts || source.material->needsSort;
    _isAdditive = _isAdditive && source.material->isAdditive;
    _items.push_back(item);
}

/// `center` is the first of three columns, arrayStride apart, with the particles' places in the view.
void ParticlePass::addToOrder(const Gathering& gathering, const Item& item, const Material::Member& member,
                              const float* center, std::size_t first, std::uint32_t count,
                              std::uint32_t firstEntry) const {
    if (!gathering.order) return std::iota(gathering.entries + first, gathering.entries + first + count, firstEntry);

    // Distance from the eye is the same in neighbouring channels of a display, which depth is not.
    const float* const z = center + 2 * arrayStride;
    const bool inPerspective = isInPerspective(*item.seen->projection);
    std::array<float, launchLanes> distances; // NOLINT(cppcoreguidelines-pro-type-member-init): filled next
    if (!member.isSorted) {
        const ViewItem& seen = *item.seen;
        const double whole =
            inPerspective && seen.box.valid() ? (osg::Vec3d(seen.box.center()) * *seen.modelView).length() : seen.depth;
        std::fill_n(distances.begin(), count, static_cast<float>(whole));
    } else if (inPerspective) {
        lanes::findLengths(center, center + arrayStride, z, count, distances.data());
    } else {
        std::transform(z, z + count, distances.begin(), std::negate<>());
    }

    // OSG orders the host's objects by depth, so that decides which of them a particle is behind.
    std::array<std::uint32_t, launchLanes> parts; // NOLINT(cppcoreguidelines-pro-type-member-init): filled next
    for (std::uint32_t index = 0; !_cuts.empty() && index < count; ++index)
        parts[index] = static_cast<std::uint32_t>(
            std::lower_bound(_cuts.begin(), _cuts.end(), -z[index], std::greater<>()) - _cuts.begin());
    gathering.order->set(first, count, distances.data(), firstEntry, _cuts.empty() ? nullptr : parts.data(),
                         item.group);
}

void ParticlePass::gather(const Gathering& gathering, const Task& task) const {
    /// One item, while its members are written in turn.
    struct Cursor {
        Inputs inputs; ///< The view's.
        const Item* item;
        std::optional<View> view;
        float daylight;
        std::size_t texel;
        std::size_t particle;
        SpriteRecords::Target target;
    };
    thread_local std::vector<Cursor> ofThisThread(itemsPerTask);
    const Span<Cursor> cursors(ofThisThread.data(), task.end - task.begin);
    const Item& example = _items[_gatherOrder[task.begin].second];
    const Material& material = *example.seen->material;
    for (std::size_t index = 0; index < cursors.size(); ++index) {
        Cursor& cursor = cursors[index];
        const Item& item = *(cursor.item = &_items[_gatherOrder[task.begin + index].second]);
        const View& view = cursor.view.emplace(*item.seen->modelView, *item.seen->frame, cursor.inputs);
        cursor.daylight =
            material.has(SpriteStyle::Lighting) ? view.findDaylight(material.look(), gathering.sun) : 1.0F;
        cursor.texel = item.firstTexel + item.lightTexels;
        cursor.particle = item.firstParticle;
        if (item.lightTexels == 0) continue;
        const auto isOwn = [&](const auto& each) { return each.first == item.needs.sun; };
        LightBlock(view, std::find_if(_lights.begin(), _lights.end(), isOwn)->second, item.shadows)
            .write(_range.data + 4 * item.firstTexel);
    }
    for (const Material::Member& member : material.members) {
        const SpriteRecords* const records = example.recordsOf(member);
        const Code& code =
            records ? records->code() : example.seen->frame->compiled->derived<CenterCode>().emitters[member.index];
        const auto write = [&](const Interpreter& interpreter, Span<const lanes::Segment> segments) {
            for (const lanes::Segment& segment : segments) {
                const Cursor& cursor = cursors[segment.owner];
                if (records) records->write(cursor.target, segment, interpreter);
                const std::size_t firstEntry =
                    cursor.target.texel + (records ? SpriteRecords::headerTexels : 0) + segment.first;
                addToOrder(gathering, *cursor.item, member, interpreter.extra(seen::Center) + segment.lane,
                           cursor.particle + segment.first, segment.count, static_cast<std::uint32_t>(firstEntry));
            }
        };
        for (Cursor& cursor : cursors) {
            const Particles particles = cursor.view->frame.particlesOf(member.index);
            cursor.target = {_range.data + 4 * cursor.texel, static_cast<std::uint32_t>(_range.first + cursor.texel),
                             particles.count, static_cast<std::uint32_t>(_range.first + cursor.item->firstTexel),
                             cursor.item->image};
            if (particles.count == 0) continue;
            if (records) records->writeHeader(cursor.target, *cursor.view, cursor.daylight);
            else writeArrayPlanes(particles, material.columns, cursor.target.data);
            cursor.texel +=
                records ? records->texelsFor(particles.count) : material.texelsPerParticle() * particles.count;
        }
        if (cursors.size() == 1) {
            forBlockRanges(cursors[0].view->frame.particlesOf(member.index), particlesPerTask,
                           [&](Span<const Block> blocks, std::size_t first) {
                               Launcher launcher(code, write);
                               launcher.add(blocks, cursors[0].inputs, 0, first);
                               launcher.finish();
                           });
        } else {
            Launcher launcher(code, write);
            for (std::size_t index = 0; index < cursors.size(); ++index)
                launcher.add(cursors[index].view->frame.particlesOf(member.index).blocks, cursors[index].inputs, index);
            launcher.finish();
        }
        for (Cursor& cursor : cursors) cursor.particle += cursor.target.particles;
    }
    for (Cursor& cursor : cursors) cursor.view.reset();
    lanes::finishInterleaving();
}

void ParticlePass::countParticles(Item& item) {
    item.count = item.texels = item.lightTexels = 0;
    const Material& material = *item.seen->material;
    for (const Material::Member& member : material.members) {
        const std::size_t count = item.seen->frame->particlesOf(member.index).count;
        if (count > 0)
            item.texels +=
                member.records ? item.recordsOf(member)->texelsFor(count) : material.texelsPerParticle() * count;
        item.count += count;
    }
}

void ParticlePass::findLight(const osg::State& state) {
    _lights.clear();
    const Item* last = nullptr;
    for (Item& item : _items) {
        const Material& material = *item.seen->material;
        if (item.count == 0 || !material.canBeRecords() || !material.has(SpriteStyle::Volume)) continue;
        auto lights = std::find_if(_lights.begin(), _lights.end(),
                                   [&](const auto& each) { return each.first == item.needs.sun; });
        if (lights == _lights.end())
            lights = _lights.emplace(lights, item.needs.sun, host::Lights(state, item.needs.sun));
        if (last && last->seen->frame->light == item.seen->frame->light && last->needs.sun == item.needs.sun)
            item.shadows = last->shadows;
        else
            item.shadows = LightBlock::shadowsOf(View(*item.seen->modelView, *item.seen->frame), lights->second,
                                                 {*item.seen->projection, screenOf(state).size});
        item.texels += item.lightTexels = LightBlock::texelsFor(*item.seen->frame, item.shadows);
        last = &item;
    }
}

/// Gives each item its texels and the numbers of its particles, as far as they fit. Returns the particles in all.
std::size_t ParticlePass::placeItems(std::size_t mostTexels) {
    std::size_t particles = 0;
    _orderTexel = 0;
    for (Item& item : _items) {
        if (_orderTexel + item.texels + (particles + item.count + 3) / 4 > mostTexels) {
            item.seen->reports->noteCutShort(item.seen->frame->instance);
            item.count = item.texels = 0;
        }
        item.firstTexel = std::exchange(_orderTexel, _orderTexel + item.texels);
        item.firstParticle = std::exchange(particles, particles + item.count);
    }
    if (_sorts || _isAdditive) return particles;

    // With no sort, particles are drawn as they are numbered.
    _depthOrder.clear();
    for (std::uint32_t index = 0; index < _items.size(); ++index)
        _depthOrder.emplace_back(-_items[index].seen->depth, index);
    std::sort(_depthOrder.begin(), _depthOrder.end());
    particles = 0;
    for (const auto& [depth, index] : _depthOrder)
        _items[index].firstParticle = std::exchange(particles, particles + _items[index].count);
    return particles;
}

void ParticlePass::planTasks() {
    _gatherOrder.clear();
    for (std::uint32_t index = 0; index < _items.size(); ++index)
        if (const Item& item = _items[index]; item.count > 0)
            _gatherOrder.emplace_back(
                reinterpret_cast<std::uintptr_t>(item.seen->material) + (item.needs.details ? 1 : 0), index);
    if (!std::is_sorted(_gatherOrder.begin(), _gatherOrder.end())) std::sort(_gatherOrder.begin(), _gatherOrder.end());
    _tasks.clear();
    _largeTasks.clear();
    std::size_t particles = 0;
    for (std::size_t index = 0; index < _gatherOrder.size(); ++index) {
        const std::size_t count = _items[_gatherOrder[index].second].count;
        if (count >= 2 * particlesPerTask) {
            _largeTasks.push_back({index, index + 1});
        } else if (!_tasks.empty() && _tasks.back().end == index && particles < particlesPerTask &&
                   index - _tasks.back().begin < itemsPerTask &&
                   _gatherOrder[index].first == _gatherOrder[index - 1].first) {
            ++_tasks.back().end;
            particles += count;
        } else {
            _tasks.push_back({index, index + 1});
            particles = count;
        }
    }
}

void ParticlePass::upload(osg::State& state) {
    _isUploaded = true;
    _calls.clear();
    _range = {};
    StreamBuffer& stream = StreamBuffer::of(state);
    for (Item& item : _items) countParticles(item);
    if (_hasVolumes) findLight(state);
    const std::size_t particles = placeItems(stream.mostTexels());
    if (_resolutionDivisor > 1) measureLargeSprites(state);
    if (particles == 0) return;

    const bool needsOrder = _sorts || !_cuts.empty() || _groups.size() > 1;
    if (needsOrder) _order.start(particles, _sorts, _cuts.size() + 1, _groups.size());
    _range = stream.map(_orderTexel + (particles + 3) / 4);
    if (!_range.data) throw std::bad_alloc();
    const Gathering gathering{host::findSun(state), needsOrder ? &_order : nullptr,
                              reinterpret_cast<std::uint32_t*>(_range.data + 4 * _orderTexel)};
    planTasks();
    const std::size_t threadsWorthWaking = std::max<std::size_t>(particles / particlesPerTask, 1);
    parallel::forRanges(_tasks.size(), std::max<std::size_t>(_tasks.size() / threadsWorthWaking, 1),
                        [&](std::size_t begin, std::size_t end) {
                            for (std::size_t index = begin; index < end; ++index) gather(gathering, _tasks[index]);
                        });
    for (const Task& task : _largeTasks) gather(gathering, task);

    if (needsOrder) _order.finish(gathering.entries, _calls);
    else _calls.push_back({0, 0, 0, static_cast<std::uint32_t>(particles)});
    stream.unmap();
}

void ParticlePass::submitCall(osg::RenderInfo& renderInfo, const DrawOrder::Call& call, StateCursor* cursor,
                              const DrawOptions& options) {
    osg::State& state = *renderInfo.getState();
    const Group& group = _groups[call.group];
    const Item& item = _items[group.firstItem];
    const ViewItem& seen = *item.seen;
    const Material& material = *seen.material;
    const Run run{StreamBuffer::of(state).use(_range),
                  static_cast<GLint>(4 * (_range.first + _orderTexel) + call.first), call.count, 0,
                  static_cast<GLint>(item.count)};
    std::optional<Diagnostic> fault;
    if (group.isArray) {
        if (cursor) seen.enter(*cursor, *material.stateSet);
        fault = submitArray(renderInfo, material, View(*seen.modelView, *seen.frame), run, options);
    } else {
        const SpriteState& own = SpriteState::of(group.sprites.style);
        if (cursor) seen.enter(*cursor, *own.stateSet);
        std::optional<View> weather;
        if (material.look().isEverywhere) weather.emplace(*seen.modelView, *seen.frame);
        fault =
            submitSprites(renderInfo, group.sprites, own, run, options, weather ? &*weather : nullptr, material.look());
    }
    for (std::size_t index = 0; fault && index < _items.size(); ++index)
        if (const Item& each = _items[index]; each.group == call.group)
            each.seen->reports->noteFault(each.seen->frame->instance, *fault);
}

void ParticlePass::measureLargeSprites(const osg::State& state) {
    _large = {};
    for (const Item& item : _items) {
        if (item.count == 0 || !_groups[item.group].isReducible) continue;
        const Screen screen{*item.seen->projection, screenOf(state).size};
        _large.add(measureFootprint(*item.seen->material, View(*item.seen->modelView, *item.seen->frame), screen));
    }
}

/// Draws what is behind the large sprites, then those and all among them at the lower resolution, and then the rest.
/// False if that would not pay.
bool ParticlePass::drawReduced(osg::RenderInfo& renderInfo, std::size_t part, const DrawOrder::Call* first,
                               const DrawOrder::Call* end, StateCursor* cursor) {
    const auto isReducible = [&](const DrawOrder::Call& call) { return _groups[call.group].isReducible; };
    const DrawOrder::Call* const example = std::find_if(first, end, isReducible);
    const auto nearerCut = std::lower_bound(_cuts.begin(), _cuts.end(), _large.farthestLarge, std::greater<>());
    if (example == end || part < static_cast<std::size_t>(nearerCut - _cuts.begin())) return false;
    Footprint share = _large;
    share.largePixels /= static_cast<double>(_cuts.end() - nearerCut + 1);
    if (!Reduction::pays(*renderInfo.getState(), share)) return false;

    const float middle = (_large.nearestLarge + _large.farthestLarge) / 2.0F;
    const Slice all;
    for (const DrawOrder::Call* call = first; call != end; ++call)
        submitCall(renderInfo, *call, cursor,
                   {{}, Slice{isReducible(*call) ? _large.farthestLarge : middle, all.farthest}});
    {
        const Item& item = _items[_groups[example->group].firstItem];
        if (cursor) item.seen->enter(*cursor, *item.seen->material->stateSet);
        const Reduction reduction(renderInfo, share, _resolutionDivisor);
        for (const DrawOrder::Call* call = first; call != end; ++call)
            if (isReducible(*call))
                submitCall(renderInfo, *call, cursor,
                           {{}, Slice{_large.nearestLarge, _large.farthestLarge}, reduction.target()});
    }
    for (const DrawOrder::Call* call = first; call != end; ++call)
        submitCall(renderInfo, *call, cursor,
                   {{}, Slice{all.nearest, isReducible(*call) ? _large.nearestLarge : middle}});
    return true;
}

void ParticlePass::draw(osg::RenderInfo& renderInfo, std::size_t part, StateCursor* cursor) try {
    osg::State& state = *renderInfo.getState();
    if (!_isUploaded || (!_calls.empty() && !StreamBuffer::of(state).holds(_range))) upload(state);
    const auto firstOf = [&](std::size_t wanted) {
        return std::partition_point(_calls.data(), _calls.data() + _calls.size(),
                                    [&](const DrawOrder::Call& each) { return each.part < wanted; });
    };
    const DrawOrder::Call* const end = firstOf(part + 1);
    if (_resolutionDivisor > 1 && drawReduced(renderInfo, part, firstOf(part), end, cursor)) return;
    for (const DrawOrder::Call* call = firstOf(part); call != end; ++call) submitCall(renderInfo, *call, cursor, {});
} catch (const std::bad_alloc&) {
    StreamBuffer::of(*renderInfo.getState()).unmap();
    _calls.clear();
    for (const Item& item : _items) item.seen->reports->noteCutShort(item.seen->frame->instance);
}

} // namespace osgParticleLesson
