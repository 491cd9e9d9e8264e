#include "scene/SiteTable.h"

#include "base/Descend.h"
#include "base/Hash.h"

#include <osg/LOD>

namespace osgParticleLesson {
namespace {

osg::NodePath plainPath(const osg::RefNodePath& held) { return {held.begin(), held.end()}; }

osg::Matrixd placementOf(const osg::NodePath& path) {
    osg::Matrixd placement;
    for (const osg::Node* const node : path) descend(*node, placement);
    return placement;
}

/// Calls `visit(index, hash)` for each LOD on the path, with a hash of the path down to it.
template <typename Visit> void forEachLod(const osg::NodePath& path, const Visit& visit) {
    std::uintptr_t hash = 0;
    for (std::size_t index = 0; index + 1 < path.size(); ++index) {
        hash = hashCombine(hash, reinterpret_cast<std::uintptr_t>(path[index]->getOrCreateObserverSet()));
        if (dynamic_cast<const osg::LOD*>(path[index])) visit(index, hash);
    }
}

/// Whether two paths that part at the LOD with that index stand for the same thing: they differ only in its child, or
/// they lead to the same place.
bool areDetailsOfOneThing(const osg::NodePath& one, const osg::NodePath& other, std::size_t lod) {
    const auto below = static_cast<std::ptrdiff_t>(lod) + 1;
    if (other.size() <= lod + 1 || !std::equal(one.begin(), one.begin() + below, other.begin())) return false;
    return std::equal(one.begin() + below + 1, one.end(), other.begin() + below + 1, other.end()) ||
           placementOf(one) == placementOf(other);
}

} // namespace

SiteTable::SiteTable(std::unique_ptr<Site> first) : _first(first.get()) { _sites.push_back(std::move(first)); }

void SiteTable::noteChange() {
    _first = _sites.front().get();
    _hasOne = _sites.size() == 1;
    _onlyDepth = 0;
    _turns.clear();
    if (!_hasOne || _entries.size() != 1) return;
    const auto& [key, entry] = *_entries.begin();
    if (entry.hasCamera || key.nodes.size() > _onlyPath.size()) return;
    std::copy(key.nodes.begin(), key.nodes.end(), _onlyPath.begin());
    _onlyDepth = static_cast<std::uint32_t>(key.nodes.size() + 1);
}

void SiteTable::release(Site& site) {
    if (--site.paths == 0) _orphans.push_back(&site);
}

/// Drops the sites that no path leads to, unless they are all that there are.
void SiteTable::dropOrphans() {
    if (_orphans.empty() || _entries.empty()) return;
    _orphans.clear();
    _sites.erase(std::remove_if(_sites.begin(), _sites.end(), [](const auto& site) { return site->paths == 0; }),
                 _sites.end());
    noteChange();
}

void SiteTable::forgetPaths() {
    for (const auto& [key, entry] : _entries)
        for (Site* const site : entry.sites) release(*site);
    _entries.clear();
    _belowLods.clear();
    _isAbandoned = true;
    noteChange();
}

void SiteTable::keepFirst() {
    if (_hasOne) return;
    _entries.clear();
    _belowLods.clear();
    _orphans.clear();
    _sites.resize(1);
    _first->paths = 0;
    noteChange();
}

bool SiteTable::isLost(const Entries::value_type& entry, const osg::NodeVisitor& visitor) const {
    const osg::RefNodePath held = entry.first.lock(*visitor.getNodePath().back());
    if (held.empty()) return true;
    const osg::NodePath path = plainPath(held);
    return (entry.second.isLinked && countRoutes(path) == 0) || (entry.second.hasCamera && isSecondView(path, visitor));
}

/// A path that has not been visited may be masked, or belong to another viewer, so the graph is asked.
void SiteTable::dropLostPaths(const osg::NodeVisitor& visitor, std::uint64_t unlessVisitedIn) {
    std::set<const PathKey*> lost;
    for (const Entries::value_type& entry : _entries)
        if (entry.second.frame != unlessVisitedIn && isLost(entry, visitor)) lost.insert(&entry.first);
    if (lost.empty()) return;
    for (auto each = _belowLods.begin(); each != _belowLods.end();)
        each = lost.count(each->second) > 0 ? _belowLods.erase(each) : std::next(each);
    for (auto entry = _entries.begin(); entry != _entries.end();) {
        if (lost.count(&entry->first) == 0) {
            ++entry;
            continue;
        }
        for (Site* const site : entry->second.sites) release(*site);
        entry = _entries.erase(entry);
    }
    noteChange();
}

void SiteTable::beginFrame(const osg::NodeVisitor& visitor) {
    const std::pair stamp(visitor.getFrameStamp()->getFrameNumber(), visitor.getFrameStamp()->getSimulationTime());
    if (std::exchange(_stamp, stamp) == stamp && _frame > 0) return;
    if (std::exchange(_entriesVisited, 0) < _entries.size() && _entries.size() > 1) dropLostPaths(visitor, _frame);
    dropOrphans();
    ++_frame;
}

/// The entry whose path ends most like this one. There must be one.
SiteTable::Entries::const_iterator SiteTable::findNeighbour(const osg::NodePath& path) const {
    const auto after = _entries.lower_bound(path);
    if (after == _entries.begin() || (after != _entries.end() && after->first.is(path))) return after;
    const auto before = std::prev(after);
    return after == _entries.end() || before->first.sharedWith(path) >= after->first.sharedWith(path) ? before : after;
}

Site* SiteTable::findAtOtherDetail(const osg::NodePath& path) const {
    Site* found = nullptr;
    forEachLod(path, [&](std::size_t lod, std::uintptr_t hash) {
        const osg::ObserverSet* const child = path[lod + 1]->getObserverSet();
        auto each = _belowLods.lower_bound({hash, nullptr});
        while (!found && each != _belowLods.end() && each->first.first == hash) {
            if (each->first.second == child) {
                each = _belowLods.upper_bound(each->first);
                continue;
            }
            if (areDetailsOfOneThing(path, plainPath(each->second->lock(*path.back())), lod))
                found = _entries.find(*each->second)->second.sites.front();
            ++each;
        }
    });
    return found;
}

/// Gives a new path the site that has just lost its own, or else a new one.
Site& SiteTable::adoptOrMake(const osg::FrameStamp& stamp, const Maker& make) {
    const auto goesOn = [&](const Site* site) {
        const Instance::HostFrame* const last = site->instance.hostFrame();
        return !last || site->isTouched || site->instance.clock().isPaused() ||
               (!_isAbandoned && stamp.getFrameNumber() - last->number <= 1);
    };
    if (_orphans.empty() && _first->paths == 0) _orphans.push_back(_first);
    if (const auto orphan = std::find_if(_orphans.begin(), _orphans.end(), goesOn); orphan != _orphans.end()) {
        Site& site = **orphan;
        _orphans.erase(orphan);
        return site;
    }
    return *_sites.emplace_back(make(_entries.empty()));
}

SiteTable::Entry& SiteTable::addPath(const osg::NodeVisitor& visitor, const Maker& make) {
    const osg::NodePath& path = visitor.getNodePath();
    if (std::exchange(_searchedFrame, _frame) != _frame) dropLostPaths(visitor, _frame);
    Site* site = _first->instance.player().placementFunction() ? _first : findAtOtherDetail(path);

    // A traversal that starts higher or lower than an earlier one follows the same path.
    if (const auto neighbour = _entries.empty() ? _entries.end() : findNeighbour(path);
        !site && neighbour != _entries.end()) {
        if (neighbour->first.sharedWith(path) + 1 == path.size()) return _entries.find(neighbour->first)->second;
        if (neighbour->first.sharedWith(path) == neighbour->first.nodes.size()) {
            site = neighbour->second.sites.front();
            for (Site* const each : neighbour->second.sites) each == site ? void(--site->paths) : release(*each);
            for (auto each = _belowLods.begin(); each != _belowLods.end();)
                each = each->second == &neighbour->first ? _belowLods.erase(each) : std::next(each);
            _entries.erase(neighbour);
        }
    }
    if (!site) site = &adoptOrMake(*visitor.getFrameStamp(), make);
    _orphans.erase(std::remove(_orphans.begin(), _orphans.end(), site), _orphans.end());
    const bool replacesFirst = _entries.empty();
    ++site->paths;
    auto& added = *_entries.emplace(PathKey(path), Entry{{site}, countRoutes(path) > 0, hasNestedCamera(path)}).first;
    forEachLod(path, [&](std::size_t lod, std::uintptr_t hash) {
        _belowLods.emplace(std::pair(hash, path[lod + 1]->getOrCreateObserverSet()), &added.first);
    });
    if (replacesFirst && site->instance.hostFrame() == nullptr) dropOrphans();
    _isAbandoned = false;
    noteChange();
    return added.second;
}

Site* SiteTable::visit(const osg::NodeVisitor& visitor, const Maker& make) {
    const osg::NodePath& path = visitor.getNodePath();
    const osg::FrameStamp& stamp = *visitor.getFrameStamp();
    beginFrame(visitor);
    const auto known = _entries.find(path);
    if ((known == _entries.end() || known->second.hasCamera) && isSecondView(path, visitor)) return nullptr;
    Entry& entry = known != _entries.end() ? known->second : addPath(visitor, make);

    if (std::exchange(entry.frame, _frame) != _frame) {
        ++_entriesVisited;
        // A group removes the first of its equal children, so the oldest sites go.
        if (std::exchange(entry.visits, 0) < entry.sites.size() && entry.sites.size() > 1) {
            const auto gone =
                entry.sites.end() -
                static_cast<std::ptrdiff_t>(std::clamp<std::size_t>(countRoutes(path), 1, entry.sites.size()));
            std::for_each(entry.sites.begin(), gone, [&](Site* site) { release(*site); });
            entry.sites.erase(entry.sites.begin(), gone);
        }
    }
    for (; entry.visits < entry.sites.size(); ++entry.visits)
        if (!entry.sites[entry.visits]->instance.hasSeen(stamp)) return entry.sites[entry.visits++];
    if (_first->instance.player().placementFunction() || countRoutes(path) <= entry.sites.size()) return nullptr;

    Site& twin = *_sites.emplace_back(make(false));
    twin.twin = entry.sites.back()->twin + 1;
    twin.paths = 1;
    entry.sites.push_back(&twin);
    ++entry.visits;
    noteChange();
    return &twin;
}

Site& SiteTable::findAmongMany(const osg::NodeVisitor& visitor) const {
    if (_entries.empty()) return *_first;
    const Entry& entry = findNeighbour(visitor.getNodePath())->second;
    if (entry.sites.size() == 1) return *entry.sites.front();

    const std::lock_guard lock(_turnsMutex);
    auto turn = std::find_if(_turns.begin(), _turns.end(),
                             [&](const Turn& each) { return each.visitor == &visitor && each.entry == &entry; });
    if (turn == _turns.end()) turn = _turns.insert(turn, {&visitor, &entry, visitor.getTraversalNumber(), 0});
    if (std::exchange(turn->traversal, visitor.getTraversalNumber()) != visitor.getTraversalNumber()) turn->next = 0;
    Site& site = *entry.sites[turn->next++];
    if (turn->next == entry.sites.size()) _turns.erase(turn);
    return site;
}

} // namespace osgParticleLesson
