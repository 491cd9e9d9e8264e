#include "scene/GlobeFinder.h"

#include "base/Hash.h"
#include "kernel/Inputs.h"
#include "settings/UserObjects.h"

#include <osg/CoordinateSystemNode>
#include <osg/ValueObject>

#include <utility>

namespace osgParticleLesson {
namespace {

osg::Vec2d earthRadii() { return {osg::WGS_84_RADIUS_EQUATOR, osg::WGS_84_RADIUS_POLAR}; }

bool marksGlobe(const osg::Node& node) {
    static const std::string define = "OE_IS_GEOCENTRIC";
    const auto* const pair = node.getStateSet() ? node.getStateSet()->getDefinePair(define) : nullptr;
    return (pair && (pair->second & osg::StateAttribute::ON) != 0) ||
           dynamic_cast<const osg::CoordinateSystemNode*>(&node);
}

/// A flat world in UTM coordinates can be one Earth radius from the origin too, but its Z is small, and is up.
bool looksGeocentric(const osg::Matrixd& placement) {
    constexpr double mostHeight = 100e3;
    constexpr double highestFlatGround = 20e3;
    constexpr double mostTilt = 5.0;
    const osg::Vec3d place = placement.getTrans();
    if (place.length2() < osg::square(osg::WGS_84_RADIUS_POLAR - mostHeight)) return false;
    const Globe earth{{}, {}, earthRadii().y() / earthRadii().x(), earthRadii().x()};
    if (!(std::abs(earth.heightOf(place)) <= mostHeight)) return false;
    osg::Vec3d ownZ = osg::Matrixd::transform3x3(osg::Z_AXIS, placement);
    ownZ.normalize();
    return std::abs(place.z()) > highestFlatGround ||
           ownZ * osg::Matrixd::transform3x3(osg::Z_AXIS, uprightAt(&earth, place)) >=
               std::cos(osg::DegreesToRadians(mostTilt));
}

} // namespace

void GlobeFinder::start(const osg::NodePath& path) {
    constexpr unsigned int framesBetweenSearches = 64;
    _source = Source::Nothing;
    std::uintptr_t digest = 0;
    for (const osg::Node* node : path) digest = hashCombine(digest, reinterpret_cast<std::uintptr_t>(node));
    const bool isNew = std::exchange(_pathDigest, digest) != digest;
    if (!isNew && _framesUntilSearch-- > 0) return;

    // osgEarth sets its define in its first frame, so a new path is searched again in the next. Later searches are
    // staggered between nodes.
    _framesUntilSearch =
        isNew ? 0 : static_cast<std::uint8_t>(framesBetweenSearches + digest % (framesBetweenSearches - 1));
    _markedIndex = static_cast<std::uint32_t>(path.size());
    while (_markedIndex > 0 && !marksGlobe(*path[_markedIndex - 1])) --_markedIndex;
}

void GlobeFinder::read(const osg::Node& node, std::size_t index, const osg::Matrixd& toWorld) {
    static const std::string key = globeKey;
    if (readNodeSetting(node, key, _radii)) {
        _source = Source::Call;
    } else if (index + 1 != _markedIndex || _source == Source::Call) {
        return;
    } else if (const auto* const system = dynamic_cast<const osg::CoordinateSystemNode*>(&node)) {
        const osg::EllipsoidModel* const model = system->getEllipsoidModel();
        _source = Source::Found;
        _radii = model ? osg::Vec2d(model->getRadiusEquator(), model->getRadiusPolar()) : osg::Vec2d();
    } else {
        _source = Source::Found;
        _radii = earthRadii();
    }
    _toWorld = toWorld;
}

void GlobeFinder::finish(const osg::Matrixd& placement, bool guesses, std::shared_ptr<const Globe>& globe) {
    _hasGuessed = guesses && (_hasGuessed || (_source == Source::Nothing && looksGeocentric(placement)));
    if (const std::unique_ptr<SpawnPoint> spawn = std::move(_spawn); spawn && guesses && _source == Source::Nothing)
        _hasGuessed = _hasGuessed || looksGeocentric(osg::Matrixd::rotate(osg::Z_AXIS, spawn->normal) *
                                                     osg::Matrixd::translate(spawn->position) * placement);
    if (_source == Source::Nothing && !_hasGuessed) return globe.reset();
    if (_source == Source::Nothing) {
        _source = Source::Found;
        _radii = earthRadii();
        _toWorld.makeIdentity();
    }
    const double flatness = _radii.x() > 0.0 && _radii.y() > 0.0 ? _radii.y() / _radii.x() : 0.0;
    const bool isKnown =
        globe && globe->toWorld == _toWorld && globe->flatness == flatness && globe->radius == _radii.x();
    if (!isKnown && isUsablePlacement(_toWorld))
        globe = std::make_shared<const Globe>(Globe{_toWorld, osg::Matrixd::inverse(_toWorld), flatness, _radii.x()});
}

} // namespace osgParticleLesson
