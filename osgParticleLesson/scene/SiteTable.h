#pragma once

#include "scene/PathKey.h"
#include "scene/Site.h"

namespace osgParticleLesson {

/// A node's sites, and the paths that lead to each. There is always at least one site.
class SiteTable {
public:
    /// Makes a site like the first. `isFirst` tells whether it will take that one's place.
    using Maker = std::function<std::unique_ptr<Site>(bool isFirst)>;

    explicit SiteTable(std::unique_ptr<Site> first);

    Site& first() const { return *_first; }
    bool hasOne() const { return _hasOne; }
    const slabs::Vector<std::unique_ptr<Site>>& all() const { return _sites; } ///< Oldest first.

    /// The quick case of visit(): the only site, if this is its only path and it has not been reached in this frame.
    Site* visitOnly(const osg::NodePath& path, const osg::FrameStamp& stamp) const {
        if (_onlyDepth != path.size() || _first->instance.hasSeen(stamp)) return nullptr;
        for (std::size_t index = 0; index + 1 < path.size(); ++index)
            if (path[path.size() - 2 - index]->getObserverSet() != _onlyPath[index]) return nullptr;
        return _first;
    }

    /// Returns the site that an update has reached, which it makes if the path is new, or null if there is nothing to
    /// update. It drops the sites whose paths have left the graph.
    Site* visit(const osg::NodeVisitor& visitor, const Maker& make);

    /// Returns the site whose path ends most like the visitor's. Any number of threads may call it.
    Site& findNearest(const osg::NodeVisitor& visitor) const { return _hasOne ? *_first : findAmongMany(visitor); }

    /// Call when the node has left all its parents.
    void forgetPaths();

    /// Drops all sites but the first.
    void keepFirst();

private:
    struct Entry {
        std::vector<Site*> sites; ///< More than one if the graph has the path more than once.
        bool isLinked = false;    ///< Whether each node was a child of the one before, as is usual.
        bool hasCamera = false;
        std::uint64_t frame = 0; ///< The last of the table's frames in which it was visited.
        std::size_t visits = 0;  ///< In that frame.
    };

    using Entries = std::map<PathKey, Entry, PathOrder>;

    void beginFrame(const osg::NodeVisitor& visitor);
    bool isLost(const Entries::value_type& entry, const osg::NodeVisitor& visitor) const;
    void dropLostPaths(const osg::NodeVisitor& visitor, std::uint64_t unlessVisitedIn);
    void release(Site& site);
    void dropOrphans();
    Entries::const_iterator findNeighbour(const osg::NodePath& path) const;
    Site* findAtOtherDetail(const osg::NodePath& path) const;
    Site& adoptOrMake(const osg::FrameStamp& stamp, const Maker& make);
    Entry& addPath(const osg::NodeVisitor& visitor, const Maker& make);
    void noteChange();
    Site& findAmongMany(const osg::NodeVisitor& visitor) const;

    // Most nodes have one path, which is kept here too, so that an update follows no pointer to check it.
    Site* _first = nullptr;
    bool _hasOne = true;
    std::uint32_t _onlyDepth = 0; ///< The nodes of that path, or 0 if there is no such path.
    std::array<const osg::ObserverSet*, 10> _onlyPath{};

    slabs::Vector<std::unique_ptr<Site>> _sites;
    std::vector<Site*> _orphans; ///< Those that no path leads to.
    Entries _entries;

    /// The entries below each child of each LOD, by a hash of the path down to the LOD, and by the child.
    std::multimap<std::pair<std::uintptr_t, const osg::ObserverSet*>, const PathKey*> _belowLods;

    std::pair<unsigned int, double> _stamp;
    std::uint64_t _frame = 0;
    std::uint64_t _searchedFrame = 0; ///< The last in which a new path has made it look for lost ones.
    std::size_t _entriesVisited = 0;
    bool _isAbandoned = false; ///< Whether forgetPaths() has been called since the last visit.

    /// Which of a repeated path's sites a traversal has come to.
    struct Turn {
        const osg::NodeVisitor* visitor;
        const Entry* entry;
        unsigned int traversal;
        std::size_t next;
    };
    mutable std::mutex _turnsMutex;
    mutable std::vector<Turn> _turns;
};

} // namespace osgParticleLesson
