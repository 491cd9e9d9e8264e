#include "marks/MarkStore.h"

#include "base/Attachments.h"
#include "marks/MarkBirths.h"

#include <queue>

namespace osgParticleLesson {
namespace {

/// A host that plays an exercise again may leave a mark this many seconds and metres from where it did before.
constexpr double repeatSeconds = 0.15;
constexpr double repeatMetres = 1.0;

/// Room is made once in this many seconds.
constexpr double roomInterval = 0.1;

/// It holds for an effect that has been loaded again, or edited.
bool areOfOneKind(const MarkList& one, const MarkList& other) {
    return one.emitter() == other.emitter() &&
           one.compiled()->effect->getName() == other.compiled()->effect->getName() &&
           one.code().emitter.config->getName() == other.code().emitter.config->getName();
}

/// An effect and its variants share their emitters' descriptions, and their room.
const EmitterConfig* roomOf(const std::pair<MarkSource*, MarkList*>& holder) {
    return holder.second->code().emitter.config;
}

} // namespace

std::shared_ptr<MarkStore> MarkStore::find(const osg::Node& root) {
    const auto known = Attachments<std::weak_ptr<MarkStore>>::all().find(root);
    return known ? known->lock() : nullptr;
}

std::shared_ptr<MarkStore> MarkStore::of(const osg::Node& root) {
    std::shared_ptr<MarkStore> store = find(root);
    if (!store)
        Attachments<std::weak_ptr<MarkStore>>::all().set(
            root, std::make_shared<std::weak_ptr<MarkStore>>(store = std::make_shared<MarkStore>()));
    return store;
}

std::vector<std::pair<osg::ref_ptr<const osg::Node>, std::shared_ptr<MarkStore>>> MarkStore::findAll() {
    std::vector<std::pair<osg::ref_ptr<const osg::Node>, std::shared_ptr<MarkStore>>> found;
    Attachments<std::weak_ptr<MarkStore>>::all().forEach(
        [&](const osg::Node& root, const std::weak_ptr<MarkStore>& known) {
            if (std::shared_ptr<MarkStore> store = known.lock(); store && root.referenceCount() > 0)
                found.emplace_back(&root, std::move(store));
        });
    return found;
}

std::shared_ptr<MarkLayer> MarkStore::layerFor(const osg::NodePath& path) {
    thread_local MarkLayer::Key key;
    MarkLayer::findKey(path, key);
    const std::lock_guard lock(_mutex);
    std::weak_ptr<MarkLayer>& known = _layers[key];
    std::shared_ptr<MarkLayer> layer = known.lock();
    if (!layer) known = layer = std::make_shared<MarkLayer>(path);
    layer->findRoutes();
    return layer;
}

void MarkStore::add(std::shared_ptr<MarkSource> source) {
    const std::lock_guard lock(_mutex);
    _added.push_back(std::move(source));
    _hasNews = true;
}

void MarkStore::close(MarkSource& source) {
    source.isClosed = true;
    _hasNews = true;
}

/// Removes the closed marks of that origin which were born from that time of the host's on.
void MarkStore::withdraw(std::uint32_t origin, double from) {
    for (const std::shared_ptr<MarkSource>& source : _sources) {
        if (!source->isOnHostClock || (source->origin != origin && source->origin != 0)) continue;
        for (MarkList& list : source->lists) {
            list.removeIf(list.countUpTo(from - 2.0 * Mark::rounding),
                          [&](const Mark& each) { return each.origin == origin; });
            list.settle();
        }
    }
}

/// After the clock has gone back, a new source may give what a closed one gave before. It takes that one's place.
void MarkStore::withdrawRepeats(const MarkSource& source, double hostTime) {
    if (source.predecessor != 0 && _latestClosedBirth > hostTime - repeatSeconds)
        withdraw(source.predecessor, hostTime + Mark::rounding);
    for (const MarkList& own : source.lists) {
        const double birth = own.size() == 0 ? never : hostTime - (source.timeAt(hostTime) - own[0].birth);
        if (birth - repeatSeconds > _latestClosedBirth) continue;
        const Mark* repeated = nullptr;
        double nearest = repeatMetres;
        for (const std::shared_ptr<MarkSource>& other : _sources)
            for (const MarkList& list : other->lists) {
                if (!other->isOnHostClock || !areOfOneKind(own, list)) continue;
                for (std::size_t index = list.countUpTo(birth - repeatSeconds),
                                 end = list.countUpTo(birth + repeatSeconds);
                     index < end; ++index)
                    if (const double metres = (list[index].position - own[0].position).length();
                        metres < nearest && list[index].origin != source.origin) {
                        nearest = metres;
                        repeated = &list[index];
                    }
            }
        if (repeated) withdraw(repeated->origin, std::min(birth, repeated->birth));
    }
}

/// Puts newly closed sources on the host's clock. Lists of a few marks join an archive, so that what a view reads is
/// dense.
void MarkStore::archiveClosed(double hostTime) {
    std::vector<std::shared_ptr<MarkSource>> grown;
    for (const std::shared_ptr<MarkSource>& source : _sources) {
        if (!source->isClosed || std::exchange(source->isOnHostClock, true)) continue;
        for (MarkList& list : source->lists) {
            list.shiftTimes(hostTime - source->timeAt(hostTime));
            list.settle();
            if (list.size() > 0) _latestClosedBirth = std::max(_latestClosedBirth, list[list.size() - 1].birth);
            if (list.isRibbon() || list.size() >= MarkList::pieceSize) continue;
            std::weak_ptr<MarkSource>& known =
                _archives[{source->layer.get(), source->budgetOwner.get(), source->isOnGlobe}];
            std::shared_ptr<MarkSource> archive = known.lock();
            if (!archive) {
                known = archive = grown.emplace_back(std::make_shared<MarkSource>());
                archive->layer = source->layer;
                archive->budgetOwner = source->budgetOwner;
                archive->isOnGlobe = source->isOnGlobe;
                archive->isClosed = archive->isOnHostClock = true;
            }
            archive->history = std::max(archive->history, source->history);
            listFor(archive->lists, list.compiled(), list.emitter()).addAll(std::exchange(list, list.makeEmpty()));
        }
        source->hostTime = source->time = 0.0;
        source->speed = 1.0;
    }
    _sources.insert(_sources.end(), grown.begin(), grown.end());
    for (const auto& [key, known] : _archives)
        if (const std::shared_ptr<MarkSource> archive = known.lock())
            for (MarkList& list : archive->lists) list.settle();
}

/// The holders share one room. Those beyond it fade, oldest first, and those beyond twice the room go at once.
void MarkStore::evict(Span<const std::pair<MarkSource*, MarkList*>> holders, double hostTime) {
    const std::size_t room = holders[0].second->code().emitter.marking->room;
    std::size_t held = 0;
    std::size_t stored = 0;
    for (const auto& [source, list] : holders) {
        held += std::max(list->countUpTo(source->timeAt(hostTime)), list->firstHolder()) - list->firstHolder();
        stored += list->size();
    }

    // What is kept for replays gives way before memory grows without bound.
    for (std::size_t index = 0; stored > 3 * room && index < holders.size(); ++index)
        holders[index].second->expire(holders[index].first->timeAt(hostTime), holders[index].first->timeAt(hostTime));
    if (held <= room) return;
    std::priority_queue<std::pair<double, std::size_t>> oldest;
    const auto offer = [&](std::size_t index) {
        const auto& [source, list] = holders[index];
        if (list->firstHolder() < list->size())
            oldest.emplace(source->timeAt(hostTime) - (*list)[list->firstHolder()].birth, index);
    };
    for (std::size_t index = 0; index < holders.size(); ++index) offer(index);
    for (; held > room && !oldest.empty(); --held) {
        const std::size_t index = oldest.top().second;
        oldest.pop();
        holders[index].second->evictOldest(holders[index].first->timeAt(hostTime) -
                                           (held > 2 * room ? Mark::fadeSeconds : 0.0));
        offer(index);
    }
}

void MarkStore::makeRoom(double hostTime) {
    _roomTime = hostTime;
    _holders.clear();
    for (const std::shared_ptr<MarkSource>& source : _sources) {
        const double time = source->timeAt(hostTime);
        for (MarkList& list : source->lists) {
            list.expire(time, time - source->history);
            if (list.size() > 0) _holders.emplace_back(source.get(), &list);
        }
    }
    std::sort(_holders.begin(), _holders.end(), [](const auto& one, const auto& other) {
        return std::pair(roomOf(one), one.first->origin) < std::pair(roomOf(other), other.first->origin);
    });
    for (std::size_t first = 0, end = 0; first < _holders.size(); first = end) {
        while (end < _holders.size() && roomOf(_holders[end]) == roomOf(_holders[first])) ++end;
        evict({&_holders[first], end - first}, hostTime);
    }

    const auto isSpent = [](const std::shared_ptr<MarkSource>& source) {
        std::vector<MarkList>& lists = source->lists;
        if (!source->isOnHostClock) return false;
        lists.erase(std::remove_if(lists.begin(), lists.end(), [](const MarkList& each) { return each.size() == 0; }),
                    lists.end());
        return lists.empty();
    };
    _sources.erase(std::remove_if(_sources.begin(), _sources.end(), isSpent), _sources.end());
    const auto dropExpired = [](auto& map) {
        for (auto entry = map.begin(); entry != map.end();)
            entry = entry->second.expired() ? map.erase(entry) : std::next(entry);
    };
    dropExpired(_archives);
    dropExpired(_layers);
}

void MarkStore::tidy() {
    const double hostTime = _hostTime;
    const auto isRoomDue = [&] { return std::abs(hostTime - _roomTime) >= roomInterval; };
    if (!_hasNews && !isRoomDue()) return;
    const std::lock_guard lock(_mutex);
    const bool hasNews = _hasNews.exchange(false);
    if (hasNews) {
        // Sources that one frame has added come in any order, which the threads decide.
        std::sort(_added.begin(), _added.end(),
                  [](const auto& one, const auto& other) { return one->origin < other->origin; });
        _sources.insert(_sources.end(), _added.begin(), _added.end());
        archiveClosed(hostTime);
        for (const std::shared_ptr<MarkSource>& source : _added)
            if (!source->isOnHostClock) withdrawRepeats(*source, hostTime);
        _added.clear();
    }
    if (hasNews || isRoomDue()) makeRoom(hostTime);
}

void MarkStore::clear() {
    const std::lock_guard lock(_mutex);
    for (const std::vector<std::shared_ptr<MarkSource>>* const sources : {&_sources, &_added})
        for (const std::shared_ptr<MarkSource>& source : *sources) source->lists.clear();
    ++_clearings;
    _hasNews = true;
}

} // namespace osgParticleLesson
