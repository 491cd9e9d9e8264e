#include "cpu/SuppliedSet.h"

#include "base/Affine.h"
#include "cpu/Launcher.h"

namespace osgParticleLesson {

/// What has been written to some blocks.
struct WrittenExtent {
    void add(const WrittenExtent& other) {
        box.expandBy(other.box);
        fastest = std::max(fastest, other.fastest);
        largest = std::max(largest, other.largest);
        isUsable = isUsable && other.isUsable;
    }

    osg::BoundingBoxd box;
    float fastest = 0.0F;
    float largest = 0.0F;
    bool isUsable = true;
};

namespace {

/// A particle with no id stores its index, below a high word of all ones.
constexpr std::uint64_t firstAnonymousId = std::uint64_t{~0U} << 32U;

/// A particle in the world.
struct PlacedParticle : SuppliedParticle {
    osg::Vec3f velocity;
};

/// The init kernels of the supplied emitters. For CompiledEffect::derived().
struct SuppliedCode {
    explicit SuppliedCode(const CompiledEffect& compiled) {
        for (const CompiledEmitter& each : compiled.emitters)
            emitters.emplace_back(each.isSupplied ? each.init : Kernel(), BlockShape{each.layout.columnCount, true});
    }

    std::vector<Code> emitters;
};

/// Fills a block with `source(index)` from `first` on. The compiler vectorises the loops over its lanes.
template <typename Source>
void writeSupplied(const Block& block, int sizeColumn, std::size_t first, const Source& source, WrittenExtent& extent) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): filled next
    std::array<std::array<double, blockLanes>, 3> places;
    float* const columns = block.columns;

    // These are locals, one for each axis, so that no store may alias them and no sum waits for another.
    osg::Vec4f sum;
    osg::Vec3d totals;
    osg::Vec3d low = extent.box._min;
    osg::Vec3d high = extent.box._max;
    osg::Vec3f fastest;
    float least = 0.0F;
    float largest = extent.largest;
    for (std::uint32_t lane = 0; lane < blockLanes; ++lane) {
        const std::size_t index = first + std::min<std::uint32_t>(lane, block.count - 1);
        const PlacedParticle particle = source(index);
        const auto store = [&](int column, float value) { columns[std::size_t{blockLanes} * column + lane] = value; };
        const auto along = [&](int axis) {
            const double place = places[axis][lane] = particle.position[axis];
            low[axis] = std::min(low[axis], place);
            high[axis] = std::max(high[axis], place);
            totals[axis] += std::abs(place);
            store(attribute::Velocity + axis, particle.velocity[axis]);
            fastest[axis] = std::max(fastest[axis], std::abs(particle.velocity[axis]));
        };
        along(0);
        along(1);
        along(2);

        // At the very end of its life a particle is not drawn.
        constexpr float lastProgress = 0.9999F;
        store(attribute::Age, std::max(std::min(particle.progress, lastProgress), 0.0F));
        const std::uint64_t id = particle.id >= firstAnonymousId ? firstAnonymousId + index : particle.id;
        store(attribute::IdLow, floatOf(static_cast<std::uint32_t>(id)));
        store(attribute::IdHigh, floatOf(static_cast<std::uint32_t>(id >> 32U)));
        store(sizeColumn, particle.size);
        for (int channel = 0; channel < 4; ++channel) store(sizeColumn + 1 + channel, particle.color[channel]);
        sum += particle.color + osg::Vec4f(particle.size, particle.progress, 0.0F, 0.0F);
        least = std::min(least, particle.size);
        largest = std::max(largest, particle.size);
    }
    for (int axis = 0; axis < 3; ++axis) {
        // Adding this rounds a double to a whole number of cells.
        constexpr double rounder = 0x1.8p52 * anchorCell;
        for (std::uint32_t lane = 0; lane < blockLanes; ++lane) {
            const auto anchor = static_cast<float>((places[axis][lane] + rounder) - rounder);
            block.column(attribute::Anchor + axis)[lane] = anchor;
            block.column(attribute::Position + axis)[lane] = static_cast<float>(places[axis][lane] - anchor);
        }
    }
    const double total = sum.x() + sum.y() + sum.z() + sum.w() + totals.x() + totals.y() + totals.z();
    extent.box.set(low, high);
    extent.fastest = std::max({extent.fastest, fastest.x(), fastest.y(), fastest.z()});
    extent.largest = largest;
    extent.isUsable = extent.isUsable && least == 0.0F && std::abs(total) < lanes::farthest;
}

} // namespace

class SuppliedSet::Recycler : public std::enable_shared_from_this<Recycler> {
public:
    std::shared_ptr<SuppliedSet> take(std::size_t floats) {
        const std::lock_guard lock(_mutex);
        const auto fitting = std::find_if(_spare.begin(), _spare.end(), [&](const auto& each) {
            return each->_storage.size() >= floats && each->_storage.size() <= 2 * floats;
        });
        std::unique_ptr<SuppliedSet> set =
            fitting == _spare.end() ? std::make_unique<SuppliedSet>() : std::move(*fitting);
        if (fitting == _spare.end()) set->_storage = AlignedFloats(floats + floats / 8);
        else _spare.erase(fitting);
        return {set.release(), [owner = weak_from_this()](SuppliedSet* gone) {
                    std::unique_ptr<SuppliedSet> owned(gone);
                    if (const std::shared_ptr<Recycler> recycler = owner.lock()) recycler->keep(std::move(owned));
                }};
    }

private:
    void keep(std::unique_ptr<SuppliedSet> set) {
        constexpr std::size_t mostSpare = 4;
        set->compiled.reset();
        const std::lock_guard lock(_mutex);
        if (_spare.size() == mostSpare) _spare.erase(_spare.begin());
        _spare.push_back(std::move(set));
    }

    std::mutex _mutex;
    std::vector<std::unique_ptr<SuppliedSet>> _spare;
};

/// Reads a set's particles as they are at another placement of their node.
class SuppliedSet::Reader {
public:
    Reader(const SuppliedSet& set, const osg::Matrixd& placement)
        : _blocks(set.blocks.data()),
          _sizeColumn(set.compiled->emitters[set.emitter].layout.attributes[attribute::Size].column),
          _moves(placement != set.placement), _move(osg::Matrixd::inverse(set.placement) * placement) {}

    std::uint64_t idAt(std::size_t index) const {
        return joinId(at(index, attribute::IdHigh), at(index, attribute::IdLow));
    }

    PlacedParticle operator()(std::size_t index) const {
        PlacedParticle particle{{{}, at(index, _sizeColumn), {}, at(index, attribute::Age), idAt(index)}, {}};
        for (int axis = 0; axis < 3; ++axis)
            particle.position[axis] =
                double{at(index, attribute::Anchor + axis)} + at(index, attribute::Position + axis);
        for (int channel = 0; channel < 4; ++channel) particle.color[channel] = at(index, _sizeColumn + 1 + channel);
        if (_moves) particle.position = placedBy(_move, particle.position);
        return particle;
    }

private:
    float at(std::size_t index, int column) const {
        return _blocks[index / blockLanes].column(column)[index % blockLanes];
    }

    const Block* _blocks;
    int _sizeColumn;
    bool _moves;
    osg::Matrixd _move;
};

template <typename Source>
std::shared_ptr<const SuppliedSet> SuppliedSet::make(const Target& target, std::size_t count, const Source& source) {
    const Layout& layout = target.compiled->emitters[target.emitter].layout;
    const Code& init = target.compiled->derived<SuppliedCode>().emitters[target.emitter];
    const std::size_t blockCount = (count + blockLanes - 1) / blockLanes;
    const std::size_t floatsPerBlock = std::size_t{blockLanes} * layout.columnCount;
    const std::shared_ptr<SuppliedSet> set = target.recycler->take(blockCount * floatsPerBlock);
    set->blocks.resize(blockCount);

    // The blocks of one launch share a sphere, as those that a step has moved do.
    constexpr std::size_t blocksPerPiece = launchLanes / blockLanes;
    constexpr std::size_t piecesPerTask = 32;
    std::mutex mutex;
    WrittenExtent all;
    parallel::forRanges(
        (blockCount + blocksPerPiece - 1) / blocksPerPiece, piecesPerTask, [&](std::size_t begin, std::size_t end) {
            Launcher launcher(init, [&](const Interpreter& interpreter, Span<const lanes::Segment> segments) {
                lanes::scatter(segments, init.writes, init.packing, interpreter.column(0));
            });
            WrittenExtent own;
            for (std::size_t first = begin * blocksPerPiece; first < std::min(end * blocksPerPiece, blockCount);
                 first += blocksPerPiece) {
                const Span<Block> piece(&set->blocks[first], std::min(blocksPerPiece, blockCount - first));
                WrittenExtent extent;
                for (std::size_t index = first; index < first + piece.size(); ++index) {
                    set->blocks[index] = {
                        set->_storage.data() + index * floatsPerBlock, 0,
                        static_cast<std::uint16_t>(std::min<std::size_t>(blockLanes, count - index * blockLanes))};
                    writeSupplied(set->blocks[index], layout.attributes[attribute::Size].column, index * blockLanes,
                                  source, extent);
                }
                constexpr double rounding = 1e-7;
                for (Block& block : piece)
                    block.sphere.set(extent.box.center(),
                                     static_cast<float>(extent.box.radius() + rounding * extent.box.center().length()));
                if (!init.writes.empty()) launcher.add({piece.begin(), piece.size()}, target.inputs, 0);
                own.add(extent);
            }
            launcher.finish();
            const std::lock_guard lock(mutex);
            all.add(own);
        });
    set->compiled = target.compiled;
    set->emitter = target.emitter;
    set->placement = target.placement;
    set->count = static_cast<std::uint32_t>(count);
    set->box = all.box;
    set->fastest = all.fastest;
    set->largest = all.largest;
    return all.isUsable ? set : nullptr;
}

std::shared_ptr<SuppliedSet::Recycler> SuppliedSet::makeRecycler() { return std::make_shared<Recycler>(); }

std::shared_ptr<const SuppliedSet> SuppliedSet::of(const Target& target,
                                                   const std::vector<SuppliedParticle>& particles) {
    return make(target, particles.size(),
                [given = particles.data(), moves = !target.placement.isIdentity(),
                 toWorld = target.placement](std::size_t index) {
                    // Copied whole, it would go through the stack.
                    const SuppliedParticle& own = given[index];
                    return PlacedParticle{{moves ? placedBy(toWorld, own.position) : own.position, own.size, own.color,
                                           own.progress, own.id},
                                          {}};
                });
}

std::shared_ptr<const SuppliedSet> SuppliedSet::moved(const Target& target, const SuppliedSet& set) {
    return make(target, set.count, Reader(set, target.placement));
}

std::vector<SuppliedSet::Pair> SuppliedSet::pair(const SuppliedSet& earlier, const SuppliedSet& later) {
    const auto sortedIds = [](const SuppliedSet& set) {
        const Reader reader(set, set.placement);
        std::vector<std::pair<std::uint64_t, std::uint32_t>> ids;
        ids.reserve(set.count);
        for (std::uint32_t index = 0; index < set.count; ++index)
            if (reader.idAt(index) < firstAnonymousId) ids.emplace_back(reader.idAt(index), index);
        if (!std::is_sorted(ids.begin(), ids.end())) std::sort(ids.begin(), ids.end());
        return ids;
    };
    const auto before = sortedIds(earlier);
    std::vector<Pair> pairs(later.count);
    for (std::uint32_t index = 0; index < later.count; ++index) pairs[index] = {none, index};
    std::vector<bool> isPaired(earlier.count);
    auto candidate = before.begin();
    for (const auto& [id, index] : sortedIds(later)) {
        while (candidate != before.end() && candidate->first < id) ++candidate;
        if (candidate != before.end() && candidate->first == id)
            isPaired[pairs[index].first = candidate++->second] = true;
    }
    for (std::uint32_t index = 0; index < earlier.count; ++index)
        if (!isPaired[index]) pairs.emplace_back(index, none);
    return pairs;
}

std::shared_ptr<const SuppliedSet> SuppliedSet::between(const Target& target, const SuppliedSet& earlier,
                                                        const SuppliedSet& later, const std::vector<Pair>& pairs,
                                                        double share, double seconds) {
    const Reader before(earlier, target.placement);
    const Reader after(later, target.placement);
    const auto weight = static_cast<float>(share);
    return make(target, pairs.size(), [&, perSecond = 1.0 / seconds](std::size_t index) {
        const auto [first, second] = pairs[index];
        PlacedParticle particle = first == none ? after(second) : before(first);
        if (first == none || second == none) {
            particle.color.a() *= first == none ? weight : 1.0F - weight;
            return particle;
        }
        const PlacedParticle next = after(second);
        particle.velocity = (next.position - particle.position) * perSecond;
        particle.position += (next.position - particle.position) * share;
        particle.size += (next.size - particle.size) * weight;
        particle.color += (next.color - particle.color) * weight;
        particle.progress += (next.progress - particle.progress) * weight;
        return particle;
    });
}

} // namespace osgParticleLesson
