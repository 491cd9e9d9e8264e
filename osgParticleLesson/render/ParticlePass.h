#pragma once

#include "render/LightBlock.h"
#include "render/Reduction.h"
#include "render/Submit.h"
#include "render/ViewItem.h"
#include "render/order/DrawOrder.h"

namespace osgParticleLesson {

/// Any number of items on the CPU back end, gathered, sorted and uploaded as one piece of work for one view.
/// It is filled during the cull, and does that work when its first part is drawn.
class ParticlePass {
public:
    /// Up to about this many unsorted sprites, making their records costs less than a draw call of their own.
    static constexpr std::size_t mostUnsortedRecords = 2048;

    /// Whether an item is drawn by a pass: it always is, or is small enough for a draw call of its own to be its main
    /// cost.
    static bool takes(const ViewItem& item);

    /// Starts again with those items, which must last until the pass has been drawn.
    void start(Span<const ViewItem* const> items);

    /// Ends a part at this depth in the view, so that something else can be drawn there. Call it from far to near.
    void cutAt(float depth) { _cuts.push_back(depth); }

    /// Draws the particles between two cuts. The cursor is null for an item that is drawn alone, in the state that is
    /// applied already.
    void draw(osg::RenderInfo& renderInfo, std::size_t part, StateCursor* cursor);

private:
    struct Item {
        /// Returns null for a member that is drawn as an array.
        const SpriteRecords* recordsOf(const Material::Member& member) const {
            return isArray                      ? nullptr
                   : seen->needs.readsLastPlane ? &member.records->withDetails()
                                                : member.records.get();
        }

        const ViewItem* seen = nullptr;
        bool isArray = false;
        std::uint32_t group = 0;
        unsigned int image = 0; ///< The index of its image among its group's images.
        std::uint32_t row = 0;  ///< Its place in its group's table of instances, if it is an array.

        // The members below are set when the item is gathered.
        const Shown* shown = nullptr;
        float distance = 0.0F;      ///< That of its box's centre.
        std::size_t firstTexel = 0; ///< From the start of the pass's range.
        std::size_t firstParticle = 0;
        std::size_t lightTexels = 0; ///< The size of its LightBlock, which comes before its particles.
        std::size_t texels = 0;
        std::size_t count = 0; ///< 0 if nothing shows.
    };

    /// What one call can draw: sprite records in one state, or the arrays of one material in one state.
    struct Group {
        std::size_t firstItem = 0;
        std::uint64_t signature = 0;
        const Material* ofArrays = nullptr; ///< Null for records.
        SpriteBatch sprites{};
        bool isReducible = false;
        std::uint32_t rows = 0;
        std::size_t firstRow = 0; ///< In texels, from the start of the pass's range.
        ViewShadows::Map* shadows = nullptr;
        std::optional<host::Lights> lights{}; ///< Unset unless it is lit.
        bool isSoft = false;                  ///< Whether any of the particles that it shows is.
    };

    /// Items of one material that are gathered together, as a range of `_gatherOrder`.
    struct Task {
        std::size_t begin;
        std::size_t end;
    };

    class Gatherer;

    void add(const ViewItem& source, bool isArray);
    std::uint32_t findGroup(const Material& material, std::uint64_t signature, Item& item);
    static void countParticles(Item& item);
    std::size_t placeItems(std::size_t mostTexels);
    void numberParticles();
    void planTasks();
    void upload(osg::State& state);
    void gatherAll(const osg::State& state, std::size_t particles, bool needsOrder);
    void submitCall(osg::RenderInfo& renderInfo, const DrawOrder::Call& call, StateCursor* cursor, DrawOptions options);
    void findLight(const osg::State& state);
    void measureLargeSprites(const osg::State& state);
    bool drawReduced(osg::RenderInfo& renderInfo, std::size_t part, const DrawOrder::Call* first,
                     const DrawOrder::Call* end, StateCursor* cursor);

    /// A task has about this many particles, or `itemsPerTask` items.
    static constexpr std::size_t particlesPerTask = 4096;
    static constexpr std::size_t itemsPerTask = 128;

    std::vector<Item> _items;
    std::vector<Group> _groups;
    std::vector<std::uint32_t> _groupTable; ///< A hash table of the groups' indices plus one, by signature.
    std::vector<float> _cuts;
    std::vector<std::pair<std::uintptr_t, std::uint32_t>> _gatherOrder; ///< Each item's material and index.
    std::vector<std::uint32_t> _numbering; ///< The items, in the order in which their particles are numbered.
    std::vector<std::uint32_t> _groupEnds;
    std::vector<std::pair<const Material*, std::size_t>> _unsortedCounts;
    const FrameLight* _light = nullptr; ///< That of the first volume.
    std::vector<Task> _tasks;
    std::vector<Task> _largeTasks; ///< Each has one item, which is spread over the threads.
    DrawOrder _order;
    bool _sorts = false;
    bool _isAdditive = true;

    int _resolutionDivisor = 1; ///< The largest divisor that any item asks for.
    Footprint _large;           ///< The footprint of the items that can be drawn at a lower resolution.

    bool _isUploaded = false;
    StreamBuffer::Range _range;
    std::size_t _orderTexel = 0; ///< Where the order starts, from the start of the range.
    std::vector<DrawOrder::Call> _calls;
};

} // namespace osgParticleLesson
