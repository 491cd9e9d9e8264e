#include "light/SlowShadows.h"

namespace osgParticleLesson {
namespace {

constexpr double turnSeconds = 1.0 / 15.0;

/// A caster is slow if its quick puffs make up no more than this of its picture.
constexpr float mostQuickShare = 0.15F;

double turnOf(const SceneLight::Moment& moment) { return std::floor(moment.simulationTime / turnSeconds + 1e-6); }

osg::Vec3d aheadOf(const Casters::Viewpoint& viewpoint) {
    const osg::Vec3d ahead = osg::Matrixd::transform3x3(viewpoint.worldToView, -osg::Vec3d(osg::Z_AXIS));
    return ahead / ahead.length();
}

} // namespace

SlowShadows::Member::Member(const Casters::Caster& caster)
    : key(caster.frame->instance, caster.silhouette), rankSeed(caster.frame->rankSeed), time(caster.frame->time),
      place(caster.silhouette->emitter->world ? osg::Vec3d() : caster.frame->localToWorld.getTrans()) {}

bool SlowShadows::suits(const SceneLight::Moment& moment, const Casters::Viewpoint& viewpoint,
                        const ShadowMap::Axes& axes) const {
    // No turn ends while the clock stands still or creeps, so it must have moved, and the frames are limited too.
    constexpr unsigned int mostFrames = 30;
    const bool isInTurn =
        turnOf(moment) == turnOf(_moment) &&
        (moment.frameNumber == lastUse.frameNumber ||
         (moment.simulationTime != lastUse.simulationTime && moment.frameNumber - _moment.frameNumber < mostFrames));
    const osg::Vec3d move = osg::Matrixd::transform3x3(viewpoint.eye - _viewpoint.eye, viewpoint.worldToView);
    const double cosineOfYaw = aheadOf(viewpoint) * aheadOf(_viewpoint);
    return moment.world == _moment.world && isInTurn && cosineOfYaw > 0.95 && axes == _axes &&
           viewpoint.isPerspective == _viewpoint.isPerspective &&
           std::abs(viewpoint.pixelsPerUnit / _viewpoint.pixelsPerUnit - 1.0F) < 0.1F &&
           move.length() <= 0.2 * _nearest;
}

bool SlowShadows::takeOver(std::vector<Casters::Caster>& casters) {
    _others.clear();
    for (const Casters::Caster& caster : casters) {
        const Member now(caster);
        const auto then = std::partition_point(_members.begin(), _members.end(),
                                               [&](const Member& each) { return each.key < now.key; });
        if (then == _members.end() || then->key != now.key) _others.push_back(caster);
        else if (now.rankSeed != then->rankSeed || now.place != then->place ||
                 std::abs(now.time - then->time) > 2.0 * turnSeconds)
            return false;
    }
    casters.assign(_others.begin(), _others.end());
    return true;
}

void SlowShadows::build(std::vector<Casters::Caster>& casters, const SceneLight::Moment& moment,
                        const Casters::Viewpoint& viewpoint, const ShadowMap::Axes& axes, float level) {
    _moment = moment;
    _viewpoint = viewpoint;
    _viewpoint.frustum = {}; // A caster is held whole, since the view may turn.
    _axes = axes;
    _level = level;
    _nearest = std::numeric_limits<float>::max();
    _members.clear();
    _casters.all.clear();
    _others.clear();
    for (const Casters::Caster& caster : casters) {
        const bool isCarried = caster.frame->isMoving && !caster.silhouette->emitter->world;
        (isCarried || caster.isOutside ? _others : _casters.all).push_back(caster);
    }
    const Span<Puff> puffs = _casters.findPuffs(_viewpoint, axes, level);
    for (const Casters::Caster& caster : _casters.all) {
        if (caster.covered.y() <= mostQuickShare * caster.covered.x()) {
            _members.emplace_back(caster);
            _nearest = std::min(_nearest, caster.distance);
            continue;
        }
        _others.push_back(caster);
        for (Puff& puff : puffs.slice(caster.firstPuff, caster.firstPuff + caster.selected.count))
            puff.crossSection = 0.0F;
    }
    casters.assign(_others.begin(), _others.end());
    std::sort(_members.begin(), _members.end(),
              [](const Member& one, const Member& other) { return one.key < other.key; });
    _map.build({puffs.begin(), puffs.size()}, ShadowMap::along(axes, viewpoint.anchor));
}

} // namespace osgParticleLesson
