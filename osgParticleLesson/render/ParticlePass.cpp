#include "render/ParticlePass.h"

#include "base/Affine.h"
#include "render/InstanceTable.h"

#include <numeric>

namespace osgParticleLesson {

bool ParticlePass::takes(const ViewItem& item) {
    return item.material->isAlwaysInPass() || (item.material->canBeInPass() && item.count <= mostUnsortedRecords);
}

void ParticlePass::start(Span<const ViewItem* const> items) {
    _items.clear();
    _groups.clear();
    _cuts.clear();
    std::size_t tableSize = 2;
    while (tableSize < 2 * items.size()) tableSize *= 2;
    _groupTable.assign(tableSize, 0);
    _sorts = _isUploaded = false;
    _isAdditive = true;
    _resolutionDivisor = 1;
    _light = nullptr;

    // Additive sprites are arrays once their material has enough of them in the view. Others stay records, which can
    // take any place in the order with no further call.
    const auto mayBeEither = [](const Material& material) {
        return material.canBeRecords() && material.isAdditive && !material.isAlwaysRecords();
    };
    _unsortedCounts.assign(tableSize, {});
    const auto countOf = [&](const Material* material) -> std::size_t& {
        std::size_t place = reinterpret_cast<std::uintptr_t>(material) / sizeof(Material);
        while (_unsortedCounts[place % tableSize].first && _unsortedCounts[place % tableSize].first != material)
            ++place;
        _unsortedCounts[place % tableSize].first = material;
        return _unsortedCounts[place % tableSize].second;
    };
    for (const ViewItem* const item : items)
        if (mayBeEither(*item->material)) countOf(item->material) += item->count;
    for (const ViewItem* const item : items)
        add(*item, !item->material->canBeRecords() ||
                       (mayBeEither(*item->material) && countOf(item->material) > mostUnsortedRecords));
}

std::uint32_t ParticlePass::findGroup(const Material& material, std::uint64_t signature, Item& item) {
    const Material* const ofArrays = item.isArray ? &material : nullptr;
    for (std::size_t place = (signature >> 32U) + reinterpret_cast<std::uintptr_t>(ofArrays) / sizeof(Material);;
         ++place) {
        std::uint32_t& slot = _groupTable[place % _groupTable.size()];
        if (slot == 0) {
            _groups.push_back({_items.size(), signature, ofArrays});
            _groups.back().sprites.style.depth = material.style.depth;
            slot = static_cast<std::uint32_t>(_groups.size());
        }
        Group& group = _groups[slot - 1];
        constexpr std::uint32_t mostRows = ~0U / lanes::rankCount;
        if (group.signature != signature || group.ofArrays != ofArrays) continue;
        if (item.isArray ? group.rows < mostRows : group.sprites.admit(material, item.image)) return slot - 1;
    }
}

void ParticlePass::add(const ViewItem& source, bool isArray) {
    const Material& material = *source.material;
    Item item{&source, isArray};

    // Each instance's weather has its own map of the scenery, and each light its own shadow map.
    std::uint64_t signature = source.signature;
    if (material.look().isEverywhere && source.frame->hasScenery)
        signature += reinterpret_cast<std::uintptr_t>(&source) << 32U;
    if (material.has(SpriteStyle::Volume)) {
        if (!_light && source.isLightCurrent) _light = source.frame->light.get();
        if (!source.isLightCurrent) signature += reinterpret_cast<std::uintptr_t>(source.frame) << 28U;
        else if (source.frame->light.get() != _light)
            signature += reinterpret_cast<std::uintptr_t>(source.frame->light.get()) << 28U;
    }
    Group& group = _groups[item.group = findGroup(material, signature, item)];
    if (isArray) item.row = group.rows++;
    if (source.needs.resolutionDivisor > 1 && material.canBeReduced()) {
        group.isReducible = true;
        _resolutionDivisor = std::max(_resolutionDivisor, source.needs.resolutionDivisor);
    }
    _sorts = _sorts || material.needsSort || material.isRibbon();
    _isAdditive = _isAdditive && (material.isAdditive || material.isOpaque);
    _items.push_back(item);
}

void ParticlePass::countParticles(Item& item) {
    const ViewItem& seen = *item.seen;
    const Material& material = *seen.material;
    item.count = item.texels = item.lightTexels = 0;
    item.shown = seen.shown();
    for (std::size_t member = 0; member < material.members.size(); ++member) {
        const Shown& shown = item.shown[member];
        const bool isSummed = shown.isSummed && !item.isArray;
        const std::size_t count = isSummed ? 1 : shown.particles.count;
        if (count > 0)
            item.texels += item.isArray ? material.texelsPerParticle() * count
                           : isSummed   ? SpriteRecords::texelsOfOne
                                        : item.recordsOf(material.members[member])->texelsFor(count);
        item.count += count;
    }

    // Distance from the eye is the same in neighbouring channels of a display, which depth is not.
    item.distance = isPerspectiveProjection(*seen.projection) && seen.box.valid()
                        ? static_cast<float>((osg::Vec3d(seen.box.center()) * *seen.modelView).length())
                        : seen.depth;
}

void ParticlePass::findLight(const osg::State& state) {
    for (Group& group : _groups) {
        group.shadows = nullptr;
        group.lights.reset();
    }
    for (Item& item : _items) {
        const ViewItem& seen = *item.seen;
        if (item.count == 0 || !seen.material->has(SpriteStyle::Lighting | SpriteStyle::Volume)) continue;
        Group& group = _groups[item.group];
        if (!group.lights) group.lights.emplace(state, seen.hostState);
        if (!seen.material->has(SpriteStyle::Volume)) continue;
        if (!group.shadows)
            group.shadows = &seen.shadows->mapFor(seen, View(*seen.modelView, *seen.frame), *group.lights,
                                                  {*seen.projection, screenOf(state).size});
        item.texels += item.lightTexels = LightBlock::texelsFor(seen);
    }
}

/// Gives each table and each item its texels, as far as they fit. Returns the particles in all.
std::size_t ParticlePass::placeItems(std::size_t mostTexels) {
    _orderTexel = 0;
    for (Group& group : _groups)
        if (group.ofArrays)
            group.firstRow =
                std::exchange(_orderTexel, _orderTexel + group.rows * InstanceRow::texelsFor(*group.ofArrays));
    std::size_t particles = 0;
    for (Item& item : _items) {
        if (_orderTexel + item.texels + (particles + item.count + 3) / 4 > mostTexels) {
            item.seen->reports->noteCutShort(item.seen->frame->instance);
            item.count = item.texels = 0;
        }
        item.firstTexel = std::exchange(_orderTexel, _orderTexel + item.texels);
        particles += item.count;
    }
    return particles;
}

/// Numbers the particles group by group. Whole items go from far to near, which is all the order that unsorted ones
/// need.
void ParticlePass::numberParticles() {
    _numbering.resize(_items.size());
    std::iota(_numbering.begin(), _numbering.end(), 0U);
    if (_groups.size() > 1 || !(_sorts || _isAdditive))
        std::sort(_numbering.begin(), _numbering.end(), [&](std::uint32_t one, std::uint32_t other) {
            return std::tuple(_items[one].group, -_items[one].distance, one) <
                   std::tuple(_items[other].group, -_items[other].distance, other);
        });
    _groupEnds.resize(_groups.size());
    std::size_t particles = 0;
    for (const std::uint32_t index : _numbering) {
        Item& item = _items[index];
        item.firstParticle = std::exchange(particles, particles + item.count);
        _groupEnds[item.group] = static_cast<std::uint32_t>(particles);
    }
}

void ParticlePass::planTasks() {
    _gatherOrder.clear();
    for (std::uint32_t index = 0; index < _items.size(); ++index)
        if (const Item& item = _items[index]; item.count > 0)
            _gatherOrder.emplace_back(reinterpret_cast<std::uintptr_t>(item.seen->material) +
                                          (item.seen->needs.readsLastPlane ? 1 : 0),
                                      index);
    if (!std::is_sorted(_gatherOrder.begin(), _gatherOrder.end())) std::sort(_gatherOrder.begin(), _gatherOrder.end());
    _tasks.clear();
    _largeTasks.clear();
    std::size_t particles = 0;
    for (std::size_t index = 0; index < _gatherOrder.size(); ++index) {
        const std::size_t count = _items[_gatherOrder[index].second].count;
        if (count >= 4 * particlesPerTask) {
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
    for (Item& item : _items) {
        countParticles(item);
        if (item.count > 0 && item.seen->material->has(SpriteStyle::Softness)) _groups[item.group].isSoft = true;
    }
    findLight(state);
    const std::size_t particles = placeItems(stream.mostTexels());
    if (_resolutionDivisor > 1) measureLargeSprites(state);
    if (particles == 0) return;

    numberParticles();
    _range = stream.map(_orderTexel + (particles + 3) / 4);
    if (!_range.data) throw std::bad_alloc();
    const bool needsOrder = _sorts || !_cuts.empty() || _groups.size() > 1;
    if (needsOrder) _order.start(_groupEnds, _cuts.size() + 1, _range.first + _orderTexel);
    planTasks();
    gatherAll(state, particles, needsOrder);
    if (needsOrder) _order.finish(reinterpret_cast<std::uint32_t*>(_range.data + 4 * _orderTexel), _calls);
    else _calls.push_back({0, 0, 0, static_cast<std::uint32_t>(particles)});
    stream.unmap();
}

void ParticlePass::submitCall(osg::RenderInfo& renderInfo, const DrawOrder::Call& call, StateCursor* cursor,
                              DrawOptions options) {
    osg::State& state = *renderInfo.getState();
    const Group& group = _groups[call.group];
    const ViewItem& seen = *_items[group.firstItem].seen;
    const Material& material = *seen.material;
    const Run run{StreamBuffer::of(state).use(_range),
                  static_cast<GLint>(4 * (_range.first + _orderTexel) + call.first), call.count,
                  static_cast<GLint>(_range.first + group.firstRow)};
    options.isInPass = true;
    options.shadows = group.shadows;
    options.readsDepth = group.isSoft;
    std::optional<Diagnostic> fault;
    if (group.ofArrays) {
        if (cursor) seen.enter(*cursor, *material.stateSet);
        fault =
            submitArray(renderInfo, seen,
                        View(*seen.modelView, *seen.projection, screenOf(state).size.y(), *seen.frame), run, options);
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
        _large.add(
            measureFootprint(item.seen->material->members, View(*item.seen->modelView, *item.seen->frame), screen));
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
