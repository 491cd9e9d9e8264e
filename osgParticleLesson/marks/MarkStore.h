#pragma once

#include "marks/MarkLayer.h"
#include "marks/MarkList.h"

#include <atomic>
#include <map>
#include <shared_mutex>

namespace osgParticleLesson {

/// Where and when the marks of a source are.
struct MarkSetting {
    double timeAt(double host) const { return time + (host - hostTime) * speed; }

    std::shared_ptr<const MarkLayer> layer;
    osg::observer_ptr<const osg::Node> budgetOwner; ///< The node whose budget they are drawn under, if any.
    double hostTime = 0.0;
    double time = 0.0; ///< The source's own, at that time of the host's.
    double speed = 1.0;
    double history = 0.0; ///< The seconds for which a mark is kept once it has gone, for replays.
    bool isOnGlobe = false;
};

/// The marks that one instance has left since it last started. While it is open they age by that instance's clock, and
/// only that instance changes its lists. Once it is closed they age by the host's.
struct MarkSource : MarkSetting {
    std::vector<MarkList> lists;
    std::uint32_t origin = 0;      ///< It is 0 if its marks were born in others.
    std::uint32_t predecessor = 0; ///< The origin of its instance's last source that had marks, or 0.
    std::atomic<bool> isClosed{false};
    bool isOnHostClock = false; ///< Whether the store has seen that it is closed.
};

/// The marks of one world. It outlives the world's instances, since the callbacks that draw it own it too.
class MarkStore {
public:
    /// Keeps tidy() away while the sources are read.
    class Reader {
    public:
        explicit Reader(const MarkStore& store) : sources(store._sources), _lock(store._mutex) {}

        const std::vector<std::shared_ptr<MarkSource>>& sources;

    private:
        std::shared_lock<std::shared_mutex> _lock;
    };

    /// The store of the scene whose update traversals start at `root`. find() gives null if it has none.
    static std::shared_ptr<MarkStore> of(const osg::Node& root);
    static std::shared_ptr<MarkStore> find(const osg::Node& root);

    /// Every store, with its root.
    static std::vector<std::pair<osg::ref_ptr<const osg::Node>, std::shared_ptr<MarkStore>>> findAll();

    /// Calls `visit(layer)` for each that is in use. Call it from the update traversal, or between frames.
    template <typename Visit> void forEachLayer(const Visit& visit) const {
        const std::shared_lock lock(_mutex);
        for (const auto& [key, known] : _layers)
            if (const std::shared_ptr<MarkLayer> layer = known.lock()) visit(*layer);
    }

    /// The layer of a node's path, with its routes up to date. Call it from the update traversal.
    std::shared_ptr<MarkLayer> layerFor(const osg::NodePath& path);

    /// Any thread may call these two. A source is added once it has its first mark.
    void add(std::shared_ptr<MarkSource> source);
    void close(MarkSource& source);

    /// Call at each frame.
    void setHostTime(double time) { _hostTime = time; }

    /// Takes in new and closed sources, and now and then frees room and memory. No instance may be stepping.
    void tidy();

    /// Removes every mark. No instance may be stepping.
    void clear();

    /// How often clear() has been called.
    std::uint32_t clearings() const { return _clearings; }

private:
    void withdrawRepeats(const MarkSource& source, double hostTime);
    void withdraw(std::uint32_t origin, double from);
    void archiveClosed(double hostTime);
    void evict(Span<const std::pair<MarkSource*, MarkList*>> holders, double hostTime);
    void makeRoom(double hostTime);

    mutable std::shared_mutex _mutex;
    std::vector<std::shared_ptr<MarkSource>> _sources;
    std::vector<std::shared_ptr<MarkSource>> _added;

    /// Closed sources that gather the few marks of many others.
    std::map<std::tuple<const MarkLayer*, const osg::Node*, bool>, std::weak_ptr<MarkSource>> _archives;

    std::map<MarkLayer::Key, std::weak_ptr<MarkLayer>> _layers;
    std::atomic<bool> _hasNews{false};
    std::atomic<double> _roomTime{-never}; ///< The host's time at which room was last made.
    std::atomic<double> _hostTime{0.0};    ///< That of the world's latest frame.
    std::uint32_t _clearings = 0;
    double _latestClosedBirth = -never;
    std::vector<std::pair<MarkSource*, MarkList*>> _holders; ///< It is kept only so that a frame allocates nothing.
};

} // namespace osgParticleLesson
