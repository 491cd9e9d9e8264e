#pragma once

#include "cpu/Pool.h"
#include "light/LightList.h"
#include "marks/MarkStore.h"
#include "render/Statistics.h"
#include "sim/FrameStore.h"
#include "sim/replay/WorkBudget.h"

#include <osg/NodeVisitor>

#include <map>

namespace osgParticleLesson {

class Instance;

/// What the effects of one scene share: their pools, their frames, their light and their marks. The update traversal
/// only notes the instances that have steps due. They are all stepped together, over all threads, when the first result
/// is needed. That may be in another thread, and no code of the host's runs meanwhile. The instances own the world.
class World {
public:
    /// The instances of one compiled effect.
    struct Group : EffectPools {
        Group(std::shared_ptr<const CompiledEffect> effect, const std::shared_ptr<const Epochs>& epochs)
            : EffectPools(*effect, epochs), compiled(std::move(effect)) {}

        struct Due {
            Instance* instance; ///< Null once it has been stepped alone, or destroyed.
            std::size_t particles;
        };

        std::shared_ptr<const CompiledEffect> compiled;
        std::vector<Due> due;
        std::uint32_t crowd = 0; ///< How many have been due in this frame.
    };

    /// The world of the scene whose update traversals start at `root`. find() gives null if it has no instance.
    static std::shared_ptr<World> of(const osg::Node& root);
    static std::shared_ptr<World> find(const osg::Node& root);

    std::shared_ptr<Group> groupOf(const std::shared_ptr<const CompiledEffect>& compiled);

    /// Whether beginFrame() has been called for the visitor's frame.
    bool hasBegun(const osg::FrameStamp& stamp) const {
        return _frame == std::tuple(&stamp, stamp.getFrameNumber(), stamp.getSimulationTime());
    }

    /// `statistics` gets the frame's work.
    void beginFrame(const osg::NodeVisitor& visitor, const statistics::Sink& statistics);

    /// The stamp of the update traversal that is under way, or null.
    const osg::FrameStamp* stampOfTraversal() const {
        return _visitor.valid() && !_visitor->getNodePath().empty() ? _visitor->getFrameStamp() : nullptr;
    }

    /// Notes that an instance has steps due, and returns its place in its group's list.
    std::size_t addDue(const std::shared_ptr<Group>& group, const Group::Due& due);

    /// For an instance that is being destroyed. It does nothing if the instance has been stepped meanwhile.
    void removeDue(Group& group, std::size_t place, const Instance& instance);

    /// Takes all the steps that are due.
    void run();

    /// Takes those of one instance. While the update traversal is under way it steps that alone, and otherwise all.
    void runFor(Group& group, std::size_t place, Instance& instance);

    const std::shared_ptr<FrameStore>& frames() const { return _frames; }
    LightList& light() { return _light; }

    /// The store of its marks, which is made or found at the first call. `root` is the world's own.
    const std::shared_ptr<MarkStore>& marks(const osg::Node& root) {
        if (!_marks) (_marks = MarkStore::of(root))->setHostTime(std::get<2>(_frame));
        return _marks;
    }

    /// An instance has been left due, for its rebuild. Any thread may call it.
    void noteRebuild() { _hasRebuilds.store(true, std::memory_order_relaxed); }

    WorkBudget& workBudget() { return _workBudget; }

    /// What its instances' checkpoints hold between them; see Checkpoints.
    std::atomic<std::size_t>& checkpointBytes() { return _checkpointBytes; }

private:
    void runLocked();
    void planTasks();
    std::size_t runRebuilds();

    std::tuple<const osg::FrameStamp*, unsigned int, double> _frame{};
    std::mutex _mutex;
    std::vector<std::shared_ptr<Group>> _dueGroups;
    std::shared_ptr<FrameStore> _frames = std::make_shared<FrameStore>();
    osg::observer_ptr<const osg::NodeVisitor> _visitor; ///< The one that began the frame.
    statistics::Sink _statistics;
    WorkBudget _workBudget;
    std::atomic<std::size_t> _checkpointBytes{0};
    std::atomic<bool> _hasRebuilds{false};
    LightList _light;
    std::shared_ptr<MarkStore> _marks;

    std::mutex _groupsMutex;
    std::map<const CompiledEffect*, std::weak_ptr<Group>> _groups;

    // These are kept only so that a run allocates nothing.
    std::vector<Instance*> _small;
    std::vector<Instance*> _large;
    std::vector<std::size_t> _taskEnds; ///< Where each task ends among the small instances.
    std::size_t _smallWork = 0;
    std::vector<Instance*> _behind;
};

} // namespace osgParticleLesson
