#pragma once

#include "render/Statistics.h"
#include "scene/TraversalHints.h"
#include "sim/replay/WorkBudget.h"

#include <memory>
#include <mutex>
#include <tuple>
#include <vector>

namespace osgParticleLesson {

class Playback;

/// The nodes that one thread's update traversals have reached, and whose steps are still to be taken. They are all
/// stepped together, over all threads, when the first result is needed: a bound, a cull or a host's query. That may be
/// in another thread, so any thread may call it. No code of the host's runs meanwhile.
class UpdateQueue {
public:
    /// Each thread has its own, so that one viewer never steps nodes that another's thread may be using.
    static const std::shared_ptr<UpdateQueue>& ofThisThread();

    /// Returns the node's place in the queue. `particles` is about how many it has. Its work is added to `statistics`.
    /// `hints` are the node's, and are replaced with those of the node that came shortly after it in the last frame.
    std::size_t add(Playback& playback, const osg::FrameStamp& stamp, std::size_t particles,
                    const statistics::Sink& statistics, TraversalHints& hints);

    /// For a node that is being destroyed. It does nothing if the node has been stepped meanwhile.
    void remove(const Playback& playback, std::size_t place);

    void run();

    /// Renews the budget, if it is a new frame.
    void beginFrame(const osg::FrameStamp& stamp);

    /// The work budget of the frame in which a node was last added.
    WorkBudget& budget() { return _budget; }

private:
    struct Entry {
        Playback* playback;
        bool isLarge; ///< Whether it has particles enough to keep all threads busy by itself.
    };

    /// Advances the entries in that range that are not large, and returns how many particles they have.
    std::size_t advanceSmallOnes(std::size_t begin, std::size_t end) const;
    void runLocked();

    std::mutex _mutex;
    std::vector<Entry> _entries; ///< Those from `_count` on are left from earlier frames, and may have been destroyed.
    std::vector<TraversalHints> _hints; ///< For each entry.
    std::size_t _count = 0;
    std::size_t _smallWork = 0; ///< What the nodes that are not large will cost, in particles.
    statistics::Sink _statistics;
    /// The frame's number, simulation time and reference time. The last tells it from another viewer's frame.
    std::tuple<unsigned int, double, double> _frame;
    WorkBudget _budget;
};

} // namespace osgParticleLesson
