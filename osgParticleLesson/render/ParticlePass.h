#pragma once

#include "host/HostSignature.h"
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
    /// Whether an item gains from a pass: it must be sorted, or is small enough for its draw call to be its main
    /// cost.
    static bool takes(const ViewItem& item);

    /// Empties it, for up to that many items.
    void start(std::size_t mostItems);

    /// Items with equal signatures see the same host state. The item must last until the pass has been drawn.
    void add(const ViewItem& source, std::uint64_t signature, const DrawNeeds& needs);

    /// Ends a part at this depth in the view, so that something else can be drawn there. Call it from far to near.
    void cutAt(float depth) { _cuts.push_back(depth); }

    /// Draws the particles between two cuts. The cursor is null for an item that is drawn alone, in the state that is
    /// applied already.
    void draw(osg::RenderInfo& renderInfo, std::size_t part, StateCursor* cursor);

private:
    struct Item {
        /// Returns null for a member that is drawn as an array.
        const SpriteRecords* recordsOf(const Material::Member& member) const {
            return needs.details && member.records ? &member.records->withDetails() : member.records.get();
        }

        const ViewItem* seen = nullptr;
        DrawNeeds needs;
        std::uint32_t group = 0;
        unsigned int image = 0; ///< The index of its image among its group's images.

        // The members below are set when the item is gathered.
        std::size_t firstTexel = 0; ///< From the start of the pass's range.
        std::size_t firstParticle = 0;
        const SceneLight::Shadows* shadows = nullptr;
        std::size_t lightTexels = 0; ///< The size of its LightBlock, which comes before its particles.
        std::size_t texels = 0;
        std::size_t count = 0; ///< 0 if nothing shows.
    };

    /// What one call can draw: sprite records in one state, or one sorted array.
    struct Group {
        std::size_t firstItem = 0;
        std::uint64_t signature = 0;
        bool isArray = false;
        SpriteBatch sprites{};
        bool isReducible = false;
    };

    /// Items of one material that are gathered together, as a range of `_gatherOrder`.
    struct Task {
        std::size_t begin;
        std::size_t end;
    };

    struct Gathering;

    std::uint32_t findSpriteGroup(const Material& material, std::uint64_t signature, unsigned int& image);
    static void countParticles(Item& item);
    std::size_t placeItems(std::size_t mostTexels);
    void planTasks();
    void upload(osg::State& state);
    void gather(const Gathering& gathering, const Task& task) const;
    void addToOrder(const Gathering& gathering, const Item& item, const Material::Member& member, const float* center,
                    std::size_t first, std::uint32_t count, std::uint32_t firstEntry) const;
    void submitCall(osg::RenderInfo& renderInfo, const DrawOrder::Call& call, StateCursor* cursor,
                    const DrawOptions& options);
    void findLight(const osg::State& state);
    void measureLargeSprites(const osg::State& state);
    bool drawReduced(osg::RenderInfo& renderInfo, std::size_t part, const DrawOrder::Call* first,
                     const DrawOrder::Call* end, StateCursor* cursor);

    std::vector<Item> _items;
    std::vector<Group> _groups;
    std::vector<std::uint32_t> _groupTable; ///< A hash table of the sprite groups' indices plus one, by signature.
    std::vector<float> _cuts;
    std::vector<std::pair<std::uintptr_t, std::uint32_t>> _gatherOrder; ///< Each item's material and index.
    std::vector<std::pair<float, std::uint32_t>> _depthOrder;           ///< Each item's negated depth and index.
    std::vector<Task> _tasks;
    std::vector<Task> _largeTasks; ///< Each has one item, which is spread over the threads.
    DrawOrder _order;
    bool _sorts = false;
    bool _isAdditive = true;
    bool _hasVolumes = false;

    /// The host's lights for each stated sun. The key is null where none is stated.
    std::vector<std::pair<const osg::Uniform*, host::Lights>> _lights;

    int _resolutionDivisor = 1; ///< The largest divisor that any item asks for.
    Footprint _large;           ///< The footprint of the items that can be drawn at a lower resolution.

    bool _isUploaded = false;
    StreamBuffer::Range _range;
    std::size_t _orderTexel = 0; ///< Where the order starts, from the start of the range.
    std::vector<DrawOrder::Call> _calls;
};

} // namespace osgParticleLesson
