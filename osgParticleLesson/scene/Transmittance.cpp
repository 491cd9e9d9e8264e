#include "base/Parallel.h"
#include "scene/SightTargets.h"

namespace osgParticleLesson {
namespace {

/// Fewer lines than this are quicker to test against each node's bound than to make a tree for.
constexpr std::size_t fewestLinesForTree = 8;
constexpr std::size_t linesPerTask = 64;

bool isUsableLine(const LineOfSight& line) {
    return (line.to - line.from).length2() > 0.0 && (line.to - line.from).length2() < 1e60;
}

/// Answers one call. A tree of the instances' pieces finds which each line may cross, and only those get an index.
class SightQuery {
public:
    SightQuery(osg::Node& root, Span<const LineOfSight> lines)
        : _lines(lines),
          _targets(findSightTargets(root, lines.size() < fewestLinesForTree ? lines : Span<const LineOfSight>())),
          _readings(_targets.size()), _tasks((lines.size() + linesPerTask - 1) / linesPerTask) {}

    void answer(Sighting* sightings) {
        readTargets();
        forEachTask([&](Task& task, std::size_t line) { findCandidates(_lines[line], task); });
        buildIndices();
        forEachTask([&](const Task& task, std::size_t line) {
            const std::size_t own = line % linesPerTask;
            const Span<const std::uint32_t> all(task.candidates);
            sightings[line] = follow(_lines[line], all.slice(own == 0 ? 0 : task.ends[own - 1], task.ends[own]));
        });
    }

private:
    struct Reading {
        osg::Matrixd toWorld; ///< From the root's coordinates.
        osg::Matrixd toNode;
        NodeHandle::Outlook outlook;
        const SightIndex* index = nullptr;
        bool isCrossed = false;
    };

    /// The targets that each of some lines may cross.
    struct Task {
        std::vector<std::uint32_t> candidates;
        std::vector<std::size_t> ends;
    };

    template <typename Visit> void forEachTask(const Visit& visit) {
        parallel::forRanges(_tasks.size(), 1, [&](std::size_t begin, std::size_t end) {
            for (std::size_t line = begin * linesPerTask; line < std::min(end * linesPerTask, _lines.size()); ++line)
                visit(_tasks[line / linesPerTask], line);
        });
    }

    void readTargets() {
        const bool usesTree = _lines.size() >= fewestLinesForTree;
        std::vector<osg::BoundingSphered> pieces;
        osg::BoundingBoxd centers;
        for (std::uint32_t index = 0; index < _targets.size(); ++index) {
            const SightTarget& target = _targets[index];
            Reading& reading = _readings[index];
            const std::size_t first = pieces.size();
            reading.outlook = target.handle->findOutlook(*target.site, usesTree ? &pieces : nullptr);
            if (!reading.outlook.isBounded) _everywhere.push_back(index);
            if (reading.outlook.weather.extinction > 0.0F) {
                reading.toWorld = osg::Matrixd::inverse(target.toRoot) * target.site->instance.timeline().nodeToWorld();
                _ofWeather.push_back(index);
            }
            const osg::Vec3d scale = target.toRoot.getScale();
            for (osg::BoundingSphered& each : Span<osg::BoundingSphered>(pieces).slice(first, pieces.size())) {
                each.set(each.center() * target.toRoot, each.radius() * std::max({scale.x(), scale.y(), scale.z()}));
                centers.expandBy(each.center());
                _owners.push_back(index);
            }
        }
        if (pieces.empty()) return;
        _origin = centers.center();
        const double rounding = 1e-6 * centers.radius();
        std::vector<osg::Vec4f> spheres;
        spheres.reserve(pieces.size());
        for (const osg::BoundingSphered& each : pieces)
            spheres.emplace_back(each.center() - _origin, static_cast<float>(each.radius() + rounding));
        _tree.build(spheres);
    }

    void findCandidates(const LineOfSight& line, Task& task) const {
        std::vector<std::uint32_t>& found = task.candidates;
        const auto first = static_cast<std::ptrdiff_t>(found.size());
        const auto add = [&](std::uint32_t target) {
            if (_targets[target].isShownTo(line.from)) found.push_back(target);
        };
        if (isUsableLine(line)) std::for_each(_everywhere.begin(), _everywhere.end(), add);
        if (isUsableLine(line) && !_owners.empty()) {
            const auto addOwners = [&](const std::uint32_t* pieces, std::size_t count) {
                for (const std::uint32_t piece : Span(pieces, count)) add(_owners[piece]);
                return true;
            };
            osg::Vec3d direction = line.to - line.from;
            const double length = direction.normalize();
            _tree.forEachOn(_tree.segmentOf(line.from - _origin, direction, length), std::cref(addOwners));
        }
        std::sort(found.begin() + first, found.end());
        found.erase(std::unique(found.begin() + first, found.end()), found.end());
        task.ends.push_back(found.size());
    }

    void buildIndices() {
        std::vector<std::uint32_t> crossed;
        for (const Task& task : _tasks)
            for (const std::uint32_t index : task.candidates)
                if (!std::exchange(_readings[index].isCrossed, true) &&
                    _targets[index].handle->prepareSight(*_targets[index].site))
                    crossed.push_back(index);

        // The index of a few is each spread over the threads.
        constexpr std::size_t targetsPerTask = 2;
        parallel::forRanges(crossed.size(), targetsPerTask, [&](std::size_t begin, std::size_t end) {
            for (const std::uint32_t index : Span<std::uint32_t>(crossed).slice(begin, end)) {
                _readings[index].index = &_targets[index].handle->indexSight(*_targets[index].site);
                _readings[index].toNode = osg::Matrixd::inverse(_targets[index].toRoot);
            }
        });
    }

    Sighting follow(const LineOfSight& line, Span<const std::uint32_t> candidates) const {
        if (!isUsableLine(line)) return {};
        thread_local Obscuration obscuration;
        obscuration.start(line.threshold);
        for (const std::uint32_t index : _ofWeather)
            if (const Reading& each = _readings[index]; _targets[index].isShownTo(line.from))
                obscuration.addWeather(each.outlook.weather, each.outlook.globe.get(), line.from * each.toWorld,
                                       line.to * each.toWorld);
        for (const std::uint32_t index : candidates)
            if (const Reading& each = _readings[index]; each.index && obscuration.findReach() > 0.0)
                each.index->cross(line.from * each.toNode, line.to * each.toNode, obscuration);
        const std::optional<double> crossing = obscuration.findCrossing();
        return {obscuration.transmittance(),
                crossing ? std::optional(*crossing * (line.to - line.from).length()) : std::nullopt};
    }

    Span<const LineOfSight> _lines;
    std::vector<SightTarget> _targets;
    std::vector<Reading> _readings;
    std::vector<Task> _tasks;
    std::vector<std::uint32_t> _everywhere; ///< The targets that have no pieces in the tree.
    std::vector<std::uint32_t> _ofWeather;
    std::vector<std::uint32_t> _owners; ///< The target of each piece.
    osg::Vec3d _origin;
    SphereTree _tree;
};

} // namespace

double findTransmittance(osg::Node& root, const osg::Vec3d& from, const osg::Vec3d& to) {
    const StandardFloatMode mode;
    const LineOfSight line{from, to};
    Sighting sighting;
    SightQuery(root, {&line, 1}).answer(&sighting);
    return sighting.transmittance;
}

std::vector<Sighting> findTransmittances(osg::Node& root, const std::vector<LineOfSight>& lines) {
    const StandardFloatMode mode;
    std::vector<Sighting> sightings(lines.size());
    if (!lines.empty()) SightQuery(root, lines).answer(sightings.data());
    return sightings;
}

} // namespace osgParticleLesson
