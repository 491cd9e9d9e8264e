#include <osgParticleLesson/Lights.h>

#include "settings/StateKeys.h"
#include "world/World.h"

#include <osg/LightSource>
#include <osgUtil/CullVisitor>

namespace osgParticleLesson {
namespace {

#ifdef OSG_GL_FIXED_FUNCTION_AVAILABLE
using QuietLight = osg::Light;
#else
/// Such an OSG would call a plain light unsupported in each frame. Shaders' hosts still find it in the render stage.
struct QuietLight : osg::Light {
    using osg::Light::Light;
    void apply(osg::State& /*state*/) const override {}
};
#endif

/// Makes a new light each time, since a draw thread may still be reading the last one.
osg::ref_ptr<osg::Light> makeLight(int number, const EffectLight& source) {
    osg::ref_ptr<osg::Light> light = new QuietLight(number);
    light->setName(host::effectLightName);
    light->setAmbient({0.0F, 0.0F, 0.0F, 1.0F});
    light->setSpecular({0.0F, 0.0F, 0.0F, 1.0F});
    light->setDiffuse({source.color, 1.0F});
    light->setPosition({0.0F, 0.0F, 0.0F, 1.0F});
    light->setConstantAttenuation(std::max(source.radius * source.radius, 1e-4F));
    light->setQuadraticAttenuation(1.0F);
    return light;
}

/// Positions the brightest effects' lights during the cull, when every effect has been updated and the eye is known.
/// Each camera gets its own lights.
struct LightSourceCallback : osg::NodeCallback {
    LightSourceCallback(unsigned int first, unsigned int lights) : firstNumber(first), count(lights) {}

    void operator()(osg::Node* /*node*/, osg::NodeVisitor* visitor) override {
        osgUtil::CullVisitor* const cull = visitor->asCullVisitor();
        if (!cull) return;
        osg::NodePath path = visitor->getNodePath();
        const auto top =
            std::find_if(path.begin(), path.end(), [](const osg::Node* each) { return !each->asCamera(); });
        const osg::Matrixd worldToView =
            osg::computeWorldToLocal(osg::NodePath(top, path.end())) * *cull->getModelViewMatrix();
        std::vector<EffectLight> lights = findLights(**top, osg::Matrixd::inverse(worldToView).getTrans(), count);
        lights.resize(count);
        for (unsigned int index = 0; index < count; ++index) {
            const osg::ref_ptr source = new osg::LightSource;
            source->setLight(makeLight(static_cast<int>(firstNumber + index), lights[index]));
            source->setCullingActive(false);

            // The matrix keeps a place on a globe exact.
            cull->pushModelViewMatrix(new osg::RefMatrix(osg::Matrixd::translate(lights[index].position) * worldToView),
                                      osg::Transform::RELATIVE_RF);
            source->accept(*cull);
            cull->popModelViewMatrix();
        }
    }

    unsigned int firstNumber;
    unsigned int count;
};

/// Updates may start at a camera above the scene's root, as those of an osgUtil::SceneView do.
std::shared_ptr<World> findWorldAtOrAbove(const osg::Node& root) {
    std::shared_ptr<World> world = World::find(root);
    for (unsigned int index = 0; !world && index < root.getNumParents(); ++index)
        if (root.getParent(index)->asCamera()) world = findWorldAtOrAbove(*root.getParent(index));
    return world;
}

} // namespace

std::vector<EffectLight> findLights(const osg::Node& root, const osg::Vec3d& place, std::size_t most) {
    const std::shared_ptr<World> world = findWorldAtOrAbove(root);
    if (!world) return {};
    world->run();
    const SceneLight* const newest = world->light().newest();
    if (!newest) return {};
    std::vector<EffectLight> lights;
    lights.reserve(newest->lamps().lamps().size());
    for (const Lamp& lamp : newest->lamps().lamps()) lights.push_back({lamp.place, lamp.color, lamp.radius});
    const auto brightness = [&](const EffectLight& light) {
        return light.color.length() / ((light.position - place).length2() + light.radius * light.radius);
    };
    const auto end = lights.begin() + static_cast<std::ptrdiff_t>(std::min(most, lights.size()));
    std::partial_sort(lights.begin(), end, lights.end(), [&](const EffectLight& one, const EffectLight& other) {
        return brightness(one) > brightness(other);
    });
    lights.erase(end, lights.end());
    return lights;
}

osg::ref_ptr<osg::Group> addLightSources(osg::Group& root, unsigned int firstNumber, unsigned int count) {
    if (firstNumber > 8 || count > 8 - firstNumber) return nullptr;
    osg::ref_ptr group = new osg::Group;
    group->setCullingActive(false);
    group->setCullCallback(new LightSourceCallback(firstNumber, count));
#ifdef OSG_GL_FIXED_FUNCTION_AVAILABLE
    for (unsigned int index = 0; index < count; ++index)
        root.getOrCreateStateSet()->setMode(GL_LIGHT0 + firstNumber + index, osg::StateAttribute::ON);
#endif
    root.addChild(group);
    return group;
}

} // namespace osgParticleLesson
