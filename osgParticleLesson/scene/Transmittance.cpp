#include "base/Affine.h"
#include "base/Parallel.h"
#include "scene/SightTargets.h"
#include "sight/SightForest.h"

#include <atomic>

namespace osgParticleLesson {
namespace {

/// Fewer lines than this are quicker to test against each node's bound than to make a tree for.
constexpr std::size_t fewestLinesForTree = 8;
constexpr std::size_t linesPerTask = 64;

bool isUsableLine(const LineOfSight& line) {
    return (line.to - line.from).length2() > 0.0 && (line.to - line.from).length2() < 1e60;
}

/// Answers one call. The instances' rough bounds say which of them a line may cross, and only those get an index.
class SightQuery {
public:
    SightQuery(osg::Node& root, Span<const LineOfSight> lines)
        : _lines(lines),
          _targets(findSightTargets(root, lines.size() < fewestLinesForTree ? lines : Span<const LineOfSight>())),
          _isCrossed(_targets.size()) {}

    void answer(Sighting* sightings) {
        readTargets();
        findCrossedTargets();
        buildForest();
        parallel::forRanges(_lines.size(), linesPerTask, [&](std::size_t begin, std::size_t end) {
            for (std::size_t line = begin; line < end; ++line) sightings[line] = follow(_lines[line]);
        });
    }

private:
    struct WeatherTarget {
        const SightTarget* target;
        osg::Matrixd toWorld; ///< From the root's coordinates.
        NodeHandle::Outlook outlook;
    };

    void readTargets() {
        const bool usesTree = _lines.size() >= fewestLinesForTree;
        for (std::uint32_t index = 0; index < _targets.size(); ++index) {
            const SightTarget& target = _targets[index];
            const std::size_t first = _bounds.size();
            const NodeHandle::Outlook outlook = target.handle->findOutlook(*target.site, usesTree ? &_bounds : nullptr);
            _isCrossed[index] =
                !outlook.isBounded && std::any_of(_lines.begin(), _lines.end(), [&](const LineOfSight& line) {
                    return isUsableLine(line) && target.isShownTo(line.from);
                });
            if (outlook.weather.extinction > 0.0F)
                _weathers.push_back(
                    {&target, osg::Matrixd::inverse(target.toRoot) * target.site->instance.timeline().nodeToWorld(),
                     outlook});
            const double scale = largestScaleOf(target.toRoot);
            for (osg::BoundingSphered& each : Span<osg::BoundingSphered>(_bounds).slice(first, _bounds.size()))
                each.set(each.center() * target.toRoot, each.radius() * scale);
            _owners.resize(_bounds.size(), index);
        }
    }

    /// Most lines cross the same few large bounds. So an even sample of the lines goes first, and each denser round
    /// meets only the targets that are left.
    void findCrossedTargets() {
        constexpr std::size_t growth = 8;
        std::size_t stride = 1;
        while (stride * growth * fewestLinesForTree < _lines.size()) stride *= growth;
        for (BoundTree tree; stride > 0 && !_bounds.empty(); stride /= growth) {
            tree.build(_bounds);
            parallel::forRanges((_lines.size() + stride - 1) / stride, linesPerTask,
                                [&](std::size_t begin, std::size_t end) {
                                    std::vector<std::uint32_t> crossed;
                                    for (std::size_t index = begin; index < end; ++index)
                                        markCrossed(tree, _lines[index * stride], crossed);
                                });
            dropCrossedBounds();
        }
    }

    void markCrossed(const BoundTree& tree, const LineOfSight& line, std::vector<std::uint32_t>& crossed) {
        if (!isUsableLine(line)) return;
        tree.findCrossed(line.from, line.to, crossed);
        for (const std::uint32_t bound : crossed)
            if (const std::uint32_t owner = _owners[bound]; !_isCrossed[owner] && _targets[owner].isShownTo(line.from))
                _isCrossed[owner] = true;
    }

    void dropCrossedBounds() {
        std::size_t kept = 0;
        for (std::size_t index = 0; index < _bounds.size(); ++index)
            if (!_isCrossed[_owners[index]]) {
                _bounds[kept] = _bounds[index];
                _owners[kept++] = _owners[index];
            }
        _bounds.resize(kept);
        _owners.resize(kept);
    }

    void buildForest() {
        std::vector<std::uint32_t> crossed;
        for (std::uint32_t index = 0; index < _targets.size(); ++index)
            if (_isCrossed[index] && _targets[index].handle->prepareSight(*_targets[index].site))
                crossed.push_back(index);

        // The index of a few is each spread over the threads.
        constexpr std::size_t targetsPerTask = 2;
        std::vector<const SightIndex*> indices(crossed.size());
        parallel::forRanges(crossed.size(), targetsPerTask, [&](std::size_t begin, std::size_t end) {
            for (std::size_t each = begin; each < end; ++each)
                indices[each] = &_targets[crossed[each]].handle->indexSight(*_targets[crossed[each]].site);
        });
        for (std::size_t each = 0; each < crossed.size(); ++each)
            _forest.add(*indices[each], _targets[crossed[each]].toRoot, crossed[each]);
        _forest.build(_lines.size());
    }

    Sighting follow(const LineOfSight& line) const {
        if (!isUsableLine(line)) return {};
        thread_local Obscuration obscuration;
        obscuration.start(line.threshold);
        for (const WeatherTarget& each : _weathers)
            if (each.target->isShownTo(line.from))
                obscuration.addWeather(each.outlook.weather, each.outlook.globe.get(), line.from * each.toWorld,
                                       line.to * each.toWorld);
        _forest.cross(
            line.from, line.to, [&](std::uint32_t owner) { return _targets[owner].isShownTo(line.from); }, obscuration);
        const std::optional<double> crossing = obscuration.findCrossing();
        return {obscuration.transmittance(),
                crossing ? std::optional(*crossing * (line.to - line.from).length()) : std::nullopt};
    }

    Span<const LineOfSight> _lines;
    std::vector<SightTarget> _targets;
    std::vector<std::atomic<bool>> _isCrossed; ///< For each target.
    std::vector<WeatherTarget> _weathers;
    std::vector<osg::BoundingSphered> _bounds; ///< The rough bounds of the targets that no line has crossed yet.
    std::vector<std::uint32_t> _owners;        ///< The target of each bound.
    SightForest _forest;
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
