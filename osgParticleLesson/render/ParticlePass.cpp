#include "render/ParticlePass.h"

#include "base/Parallel.h"
#include "host/HostState.h"
#include "render/ArrayPlanes.h"

#include <numeric>

namespace osgParticleLesson {
namespace {

/// Up to about this many unsorted sprites, making their records costs less than a draw call of their own.
constexpr std::size_t mostUnsortedRecords = 2048;

/// A task for another thread has about this many particles. A drawable's fixed cost counts as `drawableOverhead` more.
constexpr std::size_t particlesPerTask = 8192;
constexpr std::size_t drawableOverhead = 200;

/// A task that opens frames in another thread has about this many drawables.
constexpr std::size_t drawablesPerTask = 100;

bool isInPerspective(const osg::Matrixd& projection) { return projection(2, 3) != 0.0; }

} // namespace

/// What the threads that gather have in common.
struct ParticlePass::Gathering {
    const osg::State& state;
    std::optional<osg::Vec3d> sun;
    DrawOrder* order;       ///< Null if the particles are drawn as they are numbered, with one call.
    std::uint32_t* entries; ///< Where the order is written, within the mapped range.
};

bool ParticlePass::takes(const DrawableSource& source) {
    return source.material->needsSort || (source.material->canBeRecords() && source.count() <= mostUnsortedRecords);
}

void ParticlePass::start(std::size_t mostDrawables) {
    _items.clear();
    _groups.clear();
    _cuts.clear();
    std::size_t tableSize = 2;
    while (tableSize < 2 * mostDrawables) tableSize *= 2;
    _groupTable.assign(tableSize, 0);
    _sorts = _isUploaded = _hasVolumes = false;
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

void ParticlePass::add(const DrawableSource& source, const osgUtil::RenderLeaf* leaf, std::uint64_t signature,
                       const DrawNeeds& needs) {
    Item item{&source, leaf, needs};

    // Each node's weather has its own map of the scenery.
    if (source.material->look().isEverywhere && source.frames->hasScenery())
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
    _items.push_back(std::move(item));
}

/// `center` is the first of three columns, arrayStride apart, with the particles' places in the view.
void ParticlePass::addToOrder(const Gathering& gathering, const Item& item, const Material::Member& member,
                              const float* center, std::size_t first, std::uint32_t count,
                              std::uint32_t firstEntry) const {
    if (!gathering.order) return std::iota(gathering.entries + first, gathering.entries + first + count, firstEntry);

    // Distance from the eye is the same in neighbouring channels of a display, which depth is not.
    const float* const z = center + 2 * arrayStride;
    const bool inPerspective = isInPerspective(item.projection(gathering.state));
    std::array<float, largestPage> distances; // NOLINT(cppcoreguidelines-pro-type-member-init): filled next
    if (!member.isSorted && item.leaf) {
        const osg::BoundingBox& box = DrawableSource::boxOf(*item.leaf->getDrawable());
        const double whole = inPerspective && box.valid() ? (osg::Vec3d(box.center()) * *item.leaf->_modelview).length()
                                                          : item.leaf->_depth;
        std::fill_n(distances.begin(), count, static_cast<float>(whole));
    } else if (inPerspective) {
        lanes::findLengths(center, center + arrayStride, z, count, distances.data());
    } else {
        std::transform(z, z + count, distances.begin(), std::negate<>());
    }

    // OSG orders the host's objects by depth, so that decides which of them a particle is behind.
    std::array<std::uint32_t, largestPage> parts; // NOLINT(cppcoreguidelines-pro-type-member-init): filled next
    for (std::uint32_t index = 0; !_cuts.empty() && index < count; ++index)
        parts[index] = static_cast<std::uint32_t>(
            std::lower_bound(_cuts.begin(), _cuts.end(), -z[index], std::greater<>()) - _cuts.begin());
    gathering.order->set(first, count, distances.data(), firstEntry, _cuts.empty() ? nullptr : parts.data(),
                         item.group);
}

void ParticlePass::gather(const Gathering& gathering, const Item& item) const {
    const Material& material = *item.source->material;
    const View view(item.modelView(gathering.state), *item.frame);
    const float daylight = (material.style.features & SpriteStyle::Lighting) != 0
                               ? view.findDaylight(material.look(), gathering.sun)
                               : 1.0F;
    if (item.lightTexels > 0) {
        const auto isOwn = [&](const auto& each) { return each.first == item.needs.sun; };
        LightBlock(view, std::find_if(_lights.begin(), _lights.end(), isOwn)->second, item.shadows)
            .write(_range.data + 4 * item.firstTexel);
    }
    std::size_t texel = item.firstTexel + item.lightTexels;
    std::size_t particle = item.firstParticle;
    for (const Material::Member& member : material.members) {
        const CpuFrame::Emitter& emitter = item.emitters[member.index];
        if (emitter.count == 0) continue;
        const SpriteRecords* const records = item.recordsOf(member);
        const SpriteRecords::Target target{_range.data + 4 * texel, static_cast<std::uint32_t>(_range.first + texel),
                                           emitter.count, static_cast<std::uint32_t>(_range.first + item.firstTexel),
                                           item.image};
        const std::uint32_t firstEntry = target.texel + (records ? SpriteRecords::headerTexels : 0);
        if (records) records->writeHeader(target, view, daylight);
        else writeArrayPlanes(emitter, material.columns, target.data);
        const Code& code =
            records ? records->code() : item.source->compiled->derived<CenterCode>().emitters[member.index];
        forPageRanges(emitter, particlesPerTask, [&](const PageView* page, const PageView* end, std::size_t first) {
            Interpreter interpreter(code, view.inputs);
            for (; page != end; first += page++->count) {
                if (page->count == 0) continue;
                if (records) records->writePage(target, first, *page, interpreter);
                else interpreter.run(page->page->columns.data(), nullptr, page->count);
                addToOrder(gathering, item, member, interpreter.extra(seen::Center), particle + first, page->count,
                           firstEntry + static_cast<std::uint32_t>(first));
            }
        });
        texel += records ? records->texelsFor(emitter.count) : material.texelsPerParticle() * emitter.count;
        particle += emitter.count;
    }
}

/// Prefetches what the next few items will need. Each pointer that it follows was prefetched by an earlier call.
void ParticlePass::prefetchAfter(std::size_t index, std::size_t end) const {
    const auto forEachEmitter = [&](std::size_t ahead, const auto& visit) {
        if (index + ahead >= end || !_items[index + ahead].frame) return;
        const Item& item = _items[index + ahead];
        for (const Material::Member& member : item.source->material->members)
            if (const CpuFrame::Emitter& emitter = item.emitters[member.index]; emitter.count > 0)
                visit(emitter, member);
    };
    forEachEmitter(1, [](const CpuFrame::Emitter& emitter, const Material::Member& member) {
        prefetchColumns(emitter.pages[0], emitter.stride, member.emitter->layout.columnCount);
    });
    forEachEmitter(
        2, [](const CpuFrame::Emitter& emitter, const Material::Member&) { prefetchLines(emitter.pages[0].page); });
    forEachEmitter(
        3, [](const CpuFrame::Emitter& emitter, const Material::Member&) { prefetchLines(emitter.pages.data()); });
    if (const Item* const item = index + 2 < end ? &_items[index + 2] : nullptr; item && item->frame) {
        prefetch(item->frame->inputs.words(), item->frame->inputs.allWords().size() * sizeof(float));
        if (item->leaf) prefetch(item->leaf->_modelview.get(), sizeof(osg::RefMatrix));
    }
    if (const Item* const item = index + 4 < end ? &_items[index + 4] : nullptr; item && item->frame) {
        prefetch(item->frame, sizeof(Frame));
        prefetchLines(item->leaf, item->source, item->emitters);
    }
}

/// Opens each item's frame and counts its particles. Each loop over a batch prefetches what the next loop reads.
void ParticlePass::openFrames(Item* first, Item* end, const osg::State& state, std::thread::id drawThread) {
    constexpr std::ptrdiff_t batch = 16;
    while (first != end) {
        Item* const last = first + std::min(batch, end - first);
        for (const Item* item = first; item != last; ++item) prefetch(item->source, sizeof(DrawableSource));
        for (const Item* item = first; item != last; ++item) prefetch(item->source->frames.get(), sizeof(FrameQueue));
        for (Item* item = first; item != last; ++item)
            item->frame = item->reader.emplace(item->source->read(state, drawThread)).frame();
        for (const Item* item = first; item != last; ++item)
            if (item->frame) prefetchLines(item->frame->particles.get());
        for (const Item* item = first; item != last; ++item)
            if (item->frame && !item->frame->isBlank)
                prefetchLines(item->frame->particlesAs<CpuFrame>().emitters.data());
        for (; first != last; ++first) countParticles(*first);
    }
}

void ParticlePass::countParticles(Item& item) {
    item.count = item.texels = item.lightTexels = 0;
    if (!item.frame || item.frame->isBlank) return;
    const Material& material = *item.source->material;
    item.emitters = item.frame->particlesAs<CpuFrame>().emitters.data();
    for (const Material::Member& member : material.members) {
        const std::size_t count = item.emitters[member.index].count;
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
        const Material& material = *item.source->material;
        if (item.count == 0 || !material.canBeRecords() || !material.has(SpriteStyle::Volume)) continue;
        auto lights = std::find_if(_lights.begin(), _lights.end(),
                                   [&](const auto& each) { return each.first == item.needs.sun; });
        if (lights == _lights.end())
            lights = _lights.emplace(lights, item.needs.sun, host::Lights(state, item.needs.sun));
        if (last && last->frame->light == item.frame->light && last->needs.sun == item.needs.sun)
            item.shadows = last->shadows;
        else
            item.shadows = LightBlock::shadowsOf(View(item.modelView(state), *item.frame), lights->second,
                                                 {item.projection(state), screenOf(state).size});
        item.texels += item.lightTexels = LightBlock::texelsFor(*item.frame, item.shadows);
        last = &item;
    }
}

void ParticlePass::upload(osg::State& state) {
    _isUploaded = true;
    _calls.clear();
    _range = {};
    StreamBuffer& stream = StreamBuffer::of(state);
    parallel::forRanges(_items.size(), drawablesPerTask,
                        [&, thread = std::this_thread::get_id()](std::size_t begin, std::size_t end) {
                            openFrames(_items.data() + begin, _items.data() + end, state, thread);
                        });
    if (_hasVolumes) findLight(state);

    std::size_t texels = 0;
    std::size_t particles = 0;
    std::size_t smallWork = 0;
    for (Item& item : _items) {
        if (item.count == 0 || texels + item.texels + (particles + item.count + 3) / 4 > stream.mostTexels()) {
            if (item.count > 0) item.source->frames->noteCutShort();
            item.frame = nullptr;
            continue;
        }
        item.firstTexel = std::exchange(texels, texels + item.texels);
        item.firstParticle = std::exchange(particles, particles + item.count);
        smallWork += item.count < 2 * particlesPerTask ? item.count + drawableOverhead : 0;
    }
    _orderTexel = texels;
    if (_resolutionDivisor > 1) measureLargeSprites(state);
    if (particles > 0) {
        thread_local DrawOrder order;
        const bool needsOrder = _sorts || !_cuts.empty() || _groups.size() > 1;
        if (needsOrder) order.start(particles, _sorts, _cuts.size() + 1, _groups.size());
        _range = stream.map(texels + (particles + 3) / 4);
        if (!_range.data) throw std::bad_alloc();
        const Gathering gathering{state, host::findSun(state), needsOrder ? &order : nullptr,
                                  reinterpret_cast<std::uint32_t*>(_range.data + 4 * _orderTexel)};

        // Small items are spread over the threads, and each large item then spreads its own pages.
        const auto gatherSome = [&](std::size_t begin, std::size_t end, bool largeOnes) {
            for (std::size_t index = begin; index < end; ++index) {
                if (!largeOnes) prefetchAfter(index, end);
                if (const Item& item = _items[index]; item.frame && (item.count >= 2 * particlesPerTask) == largeOnes)
                    gather(gathering, item);
            }
            lanes::finishInterleaving();
            for (std::size_t index = begin; index < end && !largeOnes; ++index)
                if (_items[index].count < 2 * particlesPerTask) _items[index].reader.reset();
        };
        const std::size_t tasks = std::max<std::size_t>(smallWork / particlesPerTask, 1);
        parallel::forRanges(_items.size(), std::max<std::size_t>(_items.size() / tasks, 1),
                            [&](std::size_t begin, std::size_t end) { gatherSome(begin, end, false); });
        gatherSome(0, _items.size(), true);

        if (needsOrder) order.finish(gathering.entries, _calls);
        else _calls.push_back({0, 0, 0, static_cast<std::uint32_t>(particles)});
        stream.unmap();
    }
    for (Item& item : _items) item.reader.reset();
}

void ParticlePass::submitCall(osg::RenderInfo& renderInfo, const DrawOrder::Call& call, StateCursor* cursor,
                              const DrawOptions& options) {
    osg::State& state = *renderInfo.getState();
    const Group& group = _groups[call.group];
    const Item& item = _items[group.firstItem];
    const Material& material = *item.source->material;
    const Run run{StreamBuffer::of(state).use(_range),
                  static_cast<GLint>(4 * (_range.first + _orderTexel) + call.first), call.count, 0,
                  static_cast<GLint>(item.count)};
    std::optional<Diagnostic> fault;
    if (group.isArray) {
        if (cursor) cursor->enter(*item.leaf, *material.stateSet);
        const FrameQueue::Reader reader = item.source->read(state);
        fault = submitArray(renderInfo, material, View(state.getModelViewMatrix(), *reader.frame()), run, options);
    } else {
        const SpriteState& own = SpriteState::of(group.sprites.style);
        if (cursor) cursor->enter(*item.leaf, *own.stateSet);
        std::optional<FrameQueue::Reader> reader;
        std::optional<View> weather;
        if (material.look().isEverywhere && reader.emplace(item.source->read(state)).frame())
            weather.emplace(state.getModelViewMatrix(), *reader->frame());
        fault =
            submitSprites(renderInfo, group.sprites, own, run, options, weather ? &*weather : nullptr, material.look());
    }
    for (std::size_t index = 0; fault && index < _items.size(); ++index)
        if (_items[index].group == call.group) _items[index].source->frames->noteFault(*fault);
}

void ParticlePass::measureLargeSprites(const osg::State& state) {
    _large = {};
    for (const Item& item : _items) {
        if (!item.frame || !_groups[item.group].isReducible) continue;
        const Screen screen{item.projection(state), screenOf(state).size};
        _large.add(measureFootprint(*item.source->compiled, *item.source->material,
                                    View(item.modelView(state), *item.frame), screen));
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
        if (cursor) cursor->enter(*item.leaf, *item.source->material->stateSet);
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
    for (Item& item : _items) {
        item.reader.reset();
        item.source->frames->noteCutShort();
    }
}

} // namespace osgParticleLesson
