#include "scene/PathState.h"

#include "kernel/Inputs.h"
#include "scene/Descend.h"

#include <osg/ValueObject>

#include <algorithm>

namespace osgParticleLesson {

void PathState::follow(const osg::NodePath& path, std::size_t depth) {
    std::uintptr_t digest = 0;
    for (std::size_t index = 0; index < depth; ++index)
        digest = digest * 1000003U + reinterpret_cast<std::uintptr_t>(path[index]);
    if (digest != _pathDigest) {
        _pathDigest = digest;
        _globeIndex = depth;
        while (_globeIndex > 0 && !dynamic_cast<const osg::CoordinateSystemNode*>(path[_globeIndex - 1])) --_globeIndex;
        if (_globeIndex == 0) conditions.globe.reset();
    }

    placement.makeIdentity();
    conditions.wind = {};
    conditions.quality = 1.0;
    for (std::size_t index = 0; index < depth; ++index) {
        const osg::Node& node = *path[index];
        pass(node);
        if (const auto* system =
                index + 1 == _globeIndex ? dynamic_cast<const osg::CoordinateSystemNode*>(&node) : nullptr)
            noteGlobe(*system);
    }
}

void PathState::followOn(const PathState& above, const osg::Node& top, const osg::Node& node) {
    _pathDigest = 0;
    placement = above.placement;
    conditions.wind = above.conditions.wind;
    conditions.quality = above.conditions.quality;
    if (const Globe* const globe = above.conditions.globe.get(); !globe || !knowsGlobe(globe->toWorld, globe->flatness))
        conditions.globe = above.conditions.globe;
    passDown(top, node);
}

void PathState::pass(const osg::Node& node) {
    descend(node, placement);
    if (node.getUserDataContainer()) noteUserValues(node);
}

void PathState::passDown(const osg::Node& top, const osg::Node& node) {
    if (node.getParent(0) != &top) passDown(top, *node.getParent(0));
    pass(node);
}

bool PathState::knowsGlobe(const osg::Matrixd& toWorld, double flatness) const {
    return conditions.globe && conditions.globe->toWorld == toWorld && conditions.globe->flatness == flatness;
}

void PathState::noteGlobe(const osg::CoordinateSystemNode& system) {
    const osg::EllipsoidModel* const model = system.getEllipsoidModel();
    const double flatness =
        model && model->getRadiusEquator() > 0.0 ? model->getRadiusPolar() / model->getRadiusEquator() : 0.0;
    if (knowsGlobe(placement, flatness) || !isUsablePlacement(placement)) return;
    conditions.globe = std::make_shared<const Globe>(Globe{placement, osg::Matrixd::inverse(placement), flatness});
}

void PathState::noteUserValues(const osg::Node& node) {
    static const std::string windName = windKey;
    static const std::string qualityName = qualityKey;
    if (osg::Vec3d wind; node.getUserValue(windName, wind) && isUsableWind(wind)) conditions.wind = wind;
    if (double quality = 1.0; node.getUserValue(qualityName, quality) && quality >= 0.0)
        conditions.quality *= std::min(quality, 1.0);
}

} // namespace osgParticleLesson
