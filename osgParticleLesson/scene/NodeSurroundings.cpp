// The functions of Surroundings.h that keep their settings on a node, as user values.

#include <osgParticleLesson/SceneSettings.h>

#include "base/Attachments.h"
#include "collision/Scenery.h"
#include "scene/ColliderFinder.h"
#include "scene/PathState.h"
#include "settings/UserObjects.h"

#include <osg/CoordinateSystemNode>

#include <algorithm>
#include <cmath>

namespace osgParticleLesson {
namespace {

template <typename Type> std::optional<Type> findUserValue(const osg::Node& node, const char* key) {
    Type value{};
    return readNodeSetting(node, key, value) ? std::optional(value) : std::nullopt;
}

} // namespace

void setWind(osg::Node& node, const osg::Vec3d& wind) {
    if (isUsableWind(wind)) writeNodeSetting(node, windKey, wind);
}

std::optional<osg::Vec3d> getWind(const osg::Node& node) { return findUserValue<osg::Vec3d>(node, windKey); }

void setWindField(osg::Node& node, const WindField* field) {
    if (field == getWindField(node)) return;
    const osg::ref_ptr setting = new WindSetting;
    setting->field = field;
    setUserObject(node, windKey, setting);
}

const WindField* getWindField(const osg::Node& node) {
    static const std::string key = windKey;
    const auto* const setting = dynamic_cast<const WindSetting*>(findUserObject(node, key));
    return setting ? setting->field.get() : nullptr;
}

void setQuality(osg::Node& node, double quality) {
    if (!std::isnan(quality)) writeNodeSetting(node, qualityKey, std::clamp(quality, 0.0, 1.0));
}

double getQuality(const osg::Node& node) { return findUserValue<double>(node, qualityKey).value_or(1.0); }

void setBudget(osg::Node& node, const Budget& budget) {
    const auto usable = [](double limit) { return limit > 0.0 && std::isfinite(limit) ? limit : 0.0; };
    writeNodeSetting(node, budgetKey, osg::Vec2d(usable(budget.particles), usable(budget.pixels)));
}

std::optional<Budget> getBudget(const osg::Node& node) {
    const std::optional limits = findUserValue<osg::Vec2d>(node, budgetKey);
    if (!limits) return std::nullopt;
    return Budget{limits->x(), limits->y()};
}

std::shared_ptr<Scenery> findScenery(const osg::Node& owner, bool searches) {
    std::shared_ptr<Scenery> scenery = Attachments<Scenery>::all().find(owner);
    if (!searches || (scenery && scenery->node())) return scenery;
    if (const osg::ref_ptr<osg::Node> linked = SceneryLink::of(owner).resolve(owner))
        Attachments<Scenery>::all().set(owner, scenery = Scenery::of(*linked, false));
    return scenery;
}

void setScenery(osg::Node& node, osg::Node* scenery) {
    const osg::ref_ptr setting = new SceneryLink;
    if (scenery) setting->link = NodeLink(node, *scenery);
    setUserObject(node, sceneryKey, setting);
    Attachments<Scenery>::all().set(node, scenery ? Scenery::of(*scenery, false) : nullptr);
}

osg::ref_ptr<osg::Node> getScenery(const osg::Node& node) {
    const std::shared_ptr<Scenery> scenery = findScenery(node, true);
    return scenery ? scenery->node() : nullptr;
}

void setGlobe(osg::Node& node, const osg::EllipsoidModel* ellipsoid) {
    const osg::Vec2d radii =
        ellipsoid ? osg::Vec2d(ellipsoid->getRadiusEquator(), ellipsoid->getRadiusPolar()) : osg::Vec2d();
    if (radii.valid()) writeNodeSetting(node, globeKey, radii);
}

std::optional<osg::ref_ptr<osg::EllipsoidModel>> getGlobe(const osg::Node& node) {
    const std::optional radii = findUserValue<osg::Vec2d>(node, globeKey);
    if (!radii) return std::nullopt;
    return radii->x() > 0.0 ? new osg::EllipsoidModel(radii->x(), radii->y()) : nullptr;
}

} // namespace osgParticleLesson
