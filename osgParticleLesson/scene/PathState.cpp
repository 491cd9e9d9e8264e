#include "scene/PathState.h"

#include "base/Descend.h"
#include "kernel/Inputs.h"
#include "settings/UserObjects.h"

#include <osgParticleLesson/SceneSettings.h>

#include <osg/UserDataContainer>
#include <osg/ValueObject>

#include <algorithm>
#include <cmath>

namespace osgParticleLesson {

void PathState::follow(const osg::NodePath& path, bool guessesGlobe, Instance::SceneInputs& scene) {
    osg::Matrixd& placement = scene.placement;
    Conditions& conditions = scene.conditions;
    _globeFinder.start(path);

    placement.makeIdentity();
    conditions.wind = {};
    conditions.quality = 1.0;
    scene.budget.owner = sceneryOwner = nullptr;
    const WindField* windField = nullptr;
    for (std::size_t index = 0; index < path.size(); ++index) {
        const osg::Node& node = *path[index];
        descend(node, placement);
        if (node.getUserDataContainer()) noteUserValues(node, scene, windField);
        _globeFinder.pass(node, index, placement);
    }
    if (!windField) conditions.windField.reset();
    else if (conditions.windField != PlacedWind::of(*windField)) conditions.windField = PlacedWind::of(*windField);
    conditions.isPlaced = isUsablePlacement(placement);
    _globeFinder.finish(placement, guessesGlobe, conditions.globe);
}

std::uint32_t PathState::hashPlace(const osg::NodePath& path, const osg::Matrixd& placement,
                                   const std::string& usualName) {
    constexpr std::uint32_t endOfName = 256;
    std::uint32_t hash = 0;
    const auto add = [&](std::uint32_t word) { hash = hashMix(hash + word); };

    // Each channel of a display wall has cameras of its own.
    for (const osg::Node* node : path) {
        if (node->asCamera() || node->getName().empty() || (node == path.back() && node->getName() == usualName))
            continue;
        for (const char letter : node->getName()) add(static_cast<unsigned char>(letter));
        add(endOfName);
    }
    const osg::Matrixd identity;
    for (int index = 0; index < 16 && isUsablePlacement(placement); ++index) {
        const double change = std::clamp(placement.ptr()[index] - identity.ptr()[index], -1e15, 1e15);
        const auto thousandths = static_cast<std::uint64_t>(std::llround(change * 1000.0));
        add(static_cast<std::uint32_t>(thousandths));
        add(static_cast<std::uint32_t>(thousandths >> 32U));
    }
    return hash;
}

void PathState::noteUserValues(const osg::Node& node, Instance::SceneInputs& scene, const WindField*& windField) {
    Conditions& conditions = scene.conditions;
    static const std::string windName = windKey;
    static const std::string qualityName = qualityKey;
    static const std::string budgetName = budgetKey;
    static const std::string sceneryKeyName = sceneryKey;
    if (osg::Vec2d limits; readNodeSetting(node, budgetName, limits)) scene.budget = {&node, limits};
    if (node.getUserDataContainer()->getUserObject(sceneryKeyName)) sceneryOwner = &node;
    if (osg::Vec3d wind; readNodeSetting(node, windName, wind) && isUsableWind(wind)) {
        conditions.wind = wind;
        windField = nullptr;
    } else if (const WindField* const field = getWindField(node)) {
        conditions.wind = {};
        windField = field;
    }
    if (double quality = 1.0; readNodeSetting(node, qualityName, quality) && quality >= 0.0)
        conditions.quality *= std::min(quality, 1.0);
}

} // namespace osgParticleLesson
