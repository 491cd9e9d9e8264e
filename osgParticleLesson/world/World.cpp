#include "world/World.h"

#include "base/Attachments.h"
#include "base/Parallel.h"
#include "cpu/KernelPass.h"
#include "world/Instance.h"

namespace osgParticleLesson {
namespace {

/// The fixed cost of an instance's frame, as the number of particles whose steps would cost as much.
constexpr std::size_t instanceOverhead = 300;

/// A task's instances are stepped together, and their particles and state should stay in the second-level cache.
constexpr std::size_t particlesInLockstep = 4096;
constexpr std::size_t mostInLockstep = 128;

/// A root does not keep its world alive, since the root may be an instance's own node.
using WeakWorld = std::weak_ptr<World>;

template <typename Map, typename Condition> void eraseIf(Map& map, const Condition& holds) {
    for (auto entry = map.begin(); entry != map.end();) entry = holds(*entry) ? map.erase(entry) : std::next(entry);
}

} // namespace

std::shared_ptr<World> World::find(const osg::Node& root) {
    const std::shared_ptr<WeakWorld> known = Attachments<WeakWorld>::all().find(root);
    return known ? known->lock() : nullptr;
}

std::shared_ptr<World> World::of(const osg::Node& root) {
    std::shared_ptr<World> world = find(root);
    if (!world) Attachments<WeakWorld>::all().set(root, std::make_shared<WeakWorld>(world = std::make_shared<World>()));
    return world;
}

std::shared_ptr<World::Group> World::groupOf(const std::shared_ptr<const CompiledEffect>& compiled) {
    const std::lock_guard lock(_groupsMutex);
    std::weak_ptr<Group>& known = _groups[compiled.get()];
    std::shared_ptr<Group> group = known.lock();
    if (!group) known = group = std::make_shared<Group>(compiled, _frames->epochs);
    return group;
}

void World::beginFrame(const osg::NodeVisitor& visitor, const statistics::Sink& statistics) {
    const osg::FrameStamp& stamp = *visitor.getFrameStamp();
    const std::lock_guard lock(_mutex);
    runLocked();
    if (_marks) {
        _marks->tidy();
        _marks->setHostTime(stamp.getSimulationTime());
    }
    _frame = {&stamp, stamp.getFrameNumber(), stamp.getSimulationTime()};
    if (_visitor != &visitor || !_visitor.valid()) _visitor = &visitor;
    _statistics = statistics;
    _workBudget.renew();
    _frames->beginEpoch(&stamp);

    const std::lock_guard groupsLock(_groupsMutex);
    eraseIf(_groups, [](const auto& each) {
        const std::shared_ptr<Group> group = each.second.lock();
        if (!group) return true;
        group->crowd = 0;
        for (Pool& pool : group->pools) pool.collect();
        return false;
    });
}

std::size_t World::addDue(const std::shared_ptr<Group>& group, const Group::Due& due) {
    const std::lock_guard lock(_mutex);
    if (group->due.empty()) _dueGroups.push_back(group);
    group->due.push_back(due);
    ++group->crowd;
    return group->due.size() - 1;
}

void World::removeDue(Group& group, std::size_t place, const Instance& instance) {
    const std::lock_guard lock(_mutex);
    if (place < group.due.size() && group.due[place].instance == &instance) group.due[place].instance = nullptr;
}

void World::run() {
    const std::lock_guard lock(_mutex);
    runLocked();
}

void World::runFor(Group& group, std::size_t place, Instance& instance) {
    const std::lock_guard lock(_mutex);
    if (!stampOfTraversal()) return runLocked();
    if (place >= group.due.size() || group.due[place].instance != &instance) return;
    const StandardFloatMode mode;
    const statistics::Timer timer(_statistics);
    Instance* const alone = std::exchange(group.due[place].instance, nullptr);
    _statistics.add(statistics::Measure::Particles, static_cast<double>(Instance::playFrames({&alone, 1})));
}

/// Sorts the due instances into tasks of one effect each, and those that can keep all threads busy by themselves.
void World::planTasks() {
    _small.clear();
    _large.clear();
    _taskEnds.clear();
    _smallWork = 0;
    for (const std::shared_ptr<Group>& group : _dueGroups) {
        std::size_t particles = 0;
        std::size_t instances = 0;
        for (const Group::Due& due : group->due) {
            if (!due.instance) continue;
            if (due.particles >= fewestToSpread) {
                _large.push_back(due.instance);
                continue;
            }
            if (instances == 0 || instances == mostInLockstep || particles >= particlesInLockstep) {
                _taskEnds.emplace_back();
                particles = instances = 0;
            }
            _small.push_back(due.instance);
            _taskEnds.back() = _small.size();
            ++instances;
            particles += due.particles;
            _smallWork += due.particles + instanceOverhead;
        }
        group->due.clear();
    }
    _dueGroups.clear();
}

/// Spends the frame's budget on the instances that are behind, the largest on the screen first. Smaller ones of the
/// same effect fill up each task. Returns their particles.
std::size_t World::runRebuilds() {
    _behind.clear();
    for (const std::vector<Instance*>* const list : {&_small, &_large})
        std::copy_if(list->begin(), list->end(), std::back_inserter(_behind), std::mem_fn(&Instance::isDue));
    std::stable_sort(_behind.begin(), _behind.end(), [](const Instance* one, const Instance* other) {
        return one->sizeOnScreen() > other->sizeOnScreen();
    });

    struct Task {
        std::vector<Instance*> instances;
        std::size_t particles = 0;
    };
    constexpr std::size_t mostInRebuild = 16;
    std::vector<Task> tasks;
    std::map<const Group*, std::size_t> openTasks;
    for (Instance* const instance : _behind) {
        const std::size_t particles = instance->expectedParticles();
        const auto [open, isNew] = openTasks.try_emplace(instance->group(), tasks.size());
        if (isNew || tasks[open->second].instances.size() == mostInRebuild ||
            tasks[open->second].particles + particles > particlesInLockstep) {
            open->second = tasks.size();
            tasks.emplace_back();
        }
        tasks[open->second].instances.push_back(instance);
        tasks[open->second].particles += particles;
    }

    // Threads take the tasks in order, but a large instance spreads its own particles.
    std::atomic<std::size_t> particles{0};
    for (std::size_t first = 0, end = 0; first < tasks.size(); first = end) {
        while (end < tasks.size() && tasks[end].particles < fewestToSpread) ++end;
        std::atomic<std::size_t> next{first};
        parallel::forRanges(std::min(end - first, parallel::threadCount()), 1, [&](std::size_t, std::size_t) {
            for (std::size_t task = next++; task < end; task = next++)
                particles += Instance::playRebuilds(tasks[task].instances);
        });
        if (end < tasks.size()) particles += Instance::playRebuilds(tasks[end++].instances);
    }
    return particles;
}

void World::runLocked() {
    if (_dueGroups.empty()) return;
    const StandardFloatMode mode;
    const statistics::Timer timer(_statistics);
    planTasks();
    std::atomic<std::size_t> particles{0};
    const std::size_t threadsWorthWaking = std::max<std::size_t>(2 * _smallWork / fewestToSpread, 1);
    parallel::forRanges(
        _taskEnds.size(), std::max<std::size_t>(_taskEnds.size() / threadsWorthWaking, 1),
        [&](std::size_t begin, std::size_t end) {
            for (std::size_t task = begin; task < end; ++task)
                particles += Instance::playFrames(
                    Span<Instance* const>(_small).slice(task == 0 ? 0 : _taskEnds[task - 1], _taskEnds[task]), true);
        });
    for (Instance* const& instance : _large) particles += Instance::playFrames({&instance, 1}, true);
    if (_hasRebuilds.exchange(false)) particles += runRebuilds();
    _statistics.add(statistics::Measure::Particles, static_cast<double>(particles));
}

} // namespace osgParticleLesson
