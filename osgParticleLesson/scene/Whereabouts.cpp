#include "scene/Whereabouts.h"

#include "kernel/Inputs.h"
#include "scene/Descend.h"

#include <osg/ValueObject>

#include <algorithm>

namespace osgParticleLesson {

void Whereabouts::follow(const osg::NodePath& path) {
    std::uintptr_t digest = 0;
    for (const osg::Node* node : path) digest = digest * 1000003U + reinterpret_cast<std::uintptr_t>(node);
    if (digest != _pathDigest) {
        _pathDigest = digest;
        _globeIndex = path.size();
        while (_globeIndex > 0 && !dynamic_cast<const osg::CoordinateSystemNode*>(path[_globeIndex - 1])) --_globeIndex;
        if (_globeIndex == 0) conditions.globe.reset();
    }

    placement.makeIdentity();
    conditions.wind = {};
    conditions.quality = 1.0;
    for (std::size_t index = 0; index < path.size(); ++index) {
        const osg::Node& node = *path[index];
        descend(node, placement);
        if (node.getUserDataContainer()) noteUserValues(node);
        if (const auto* system =
                index + 1 == _globeIndex ? dynamic_cast<const osg::CoordinateSystemNode*>(&node) : nullptr)
            noteGlobe(*system);
    }
}

void Whereabouts::noteGlobe(const osg::CoordinateSystemNode& system) {
    const osg::EllipsoidModel* const model = system.getEllipsoidModel();
    const double flatness =
        model && model->getRadiusEquator() > 0.0 ? model->getRadiusPolar() / model->getRadiusEquator() : 0.0;
    const Globe* const known = conditions.globe.get();
    if ((known && known->toWorld == placement && known->flatness == flatness) || !isUsablePlacement(placement)) return;
    conditions.globe = std::make_shared<const Globe>(Globe{placement, osg::Matrixd::inverse(placement), flatness});
}

void Whereabouts::noteUserValues(const osg::Node& node) {
    static const std::string windName = windKey;
    static const std::string qualityName = qualityKey;
    if (osg::Vec3d wind; node.getUserValue(windName, wind) && isUsableWind(wind)) conditions.wind = wind;
    if (double quality = 1.0; node.getUserValue(qualityName, quality) && quality >= 0.0)
        conditions.quality *= std::min(quality, 1.0);
}

} // namespace osgParticleLesson
