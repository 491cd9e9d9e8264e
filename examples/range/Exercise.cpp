#include "Exercise.h"

#include "Models.h"
#include "support/Outdoors.h"

#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/Scene.h>
#include <osgParticleLesson/Surroundings.h>

#include <osg/LightSource>

#include <algorithm>
#include <stdexcept>

namespace range {
namespace {

using namespace osgParticleLesson;

const osg::Vec3d gunPlace(-13.0, -14.0, 0.0);
const osg::Vec3d targetPlace(16.0, 42.0, 0.0);
constexpr double launchTime = 6.0;
constexpr double strikeTime = 9.0;

/// Loads a preset that starts `startTime` seconds into the exercise.
osg::ref_ptr<ParticleNode> preset(const std::string& name, double startTime = 0.0) {
    const LoadResult loaded = loadFile("effects/" + name + ".osgt");
    auto* const effect = dynamic_cast<Effect*>(loaded.object.get());
    if (!effect) throw std::runtime_error(toString(loaded.diagnostics));
    osg::ref_ptr node = new ParticleNode(effect);
    node->setStartTime(startTime);
    return node;
}

/// Turns +Y along `heading`, and keeps +Z up.
osg::Matrixd facing(const osg::Vec3d& place, const osg::Vec3d& heading) {
    return osg::Matrixd::rotate(-osg::PI_2, osg::X_AXIS) *
           osg::Matrixd::inverse(osg::Matrixd::lookAt(place, place + heading, osg::Vec3d(osg::Z_AXIS)));
}

osg::ref_ptr<osg::MatrixTransform> placed(osg::Node* node, const osg::Matrixd& place) {
    osg::ref_ptr transform = new osg::MatrixTransform(place);
    transform->addChild(node);
    return transform;
}

/// A model and its effects, all placed by one function of the exercise's time.
class Mover : public osg::MatrixTransform {
public:
    Mover(osg::Node* model, PlacementFunction route) : _route(std::move(route)) {
        addChild(model);
        setNumChildrenRequiringUpdateTraversal(getNumChildrenRequiringUpdateTraversal() + 1);
    }

    void carry(const osg::ref_ptr<ParticleNode>& effect, const osg::Vec3d& offset) {
        const osg::Matrixd mount = osg::Matrixd::translate(offset);
        effect->setPlacementFunction([route = _route, mount, start = effect->getStartTime().value_or(0.0)](
                                         double time) { return mount * route(start + time); });
        addChild(placed(effect, mount));
    }

    void accept(osg::NodeVisitor& visitor) override {
        if (visitor.asUpdateVisitor()) setMatrix(_route(visitor.getFrameStamp()->getSimulationTime()));
        MatrixTransform::accept(visitor);
    }

private:
    PlacementFunction _route;
};

void addConvoy(osg::Group& scene) {
    for (int index = 0; index < 4; ++index) {
        const auto placeAt = [index](double time) {
            const double angle = 0.24 * time - 0.55 * index + 1.0;
            return osg::Vec3d(33.0 + 25.0 * std::cos(angle), 4.0 + 25.0 * std::sin(angle), 0.0);
        };
        const osg::ref_ptr lorry = new Mover(makeLorry({0.3F, 0.35F, 0.22F}), [placeAt](double time) {
            return facing(placeAt(time), placeAt(time + 0.1) - placeAt(time - 0.1));
        });
        for (const double side : {-1.05, 1.05}) {
            const osg::ref_ptr<ParticleNode> dust = preset("wheeldust");
            dust->setParameter("intensity", 0.6);
            lorry->carry(dust, {side, -2.6, 0.0});
        }
        lorry->carry(preset("tailpipe"), {1.05, 0.85, 3.2});
        scene.addChild(lorry);
    }
}

/// One node of each kind plays all the shots.
void addGunfire(osg::Group& scene) {
    const osg::Matrixd carrier = facing(gunPlace, targetPlace - gunPlace);
    scene.addChild(placed(makeGunCarrier(), carrier));
    const auto addSpawner = [&](const char* name) {
        osg::ref_ptr<ParticleNode> node = preset(name);
        node->setSpawnsOnly(true);
        scene.addChild(node);
        return node;
    };
    const osg::ref_ptr<ParticleNode> flashes = addSpawner("muzzleflash");
    const osg::ref_ptr<ParticleNode> tracers = addSpawner("tracer");
    const osg::ref_ptr<ParticleNode> misses = addSpawner("impactearth");
    const osg::ref_ptr<ParticleNode> hits = addSpawner("impactmetal");
    constexpr double speed = 300.0;
    tracers->setParameter("muzzleSpeed", speed);
    misses->setParameter("size", 1.8);
    const osg::Vec3d muzzle = osg::Vec3d(0.0, 4.5, 2.3) * carrier;
    for (int shot = 0; shot < 10.0 * exerciseLength; ++shot) {
        if (shot % 30 < 12) continue;
        const double time = 0.1 * shot;
        const bool isHit = shot % 3 == 0;
        const osg::Vec3d scatter(std::sin(2.4 * shot), std::cos(3.7 * shot), 0.0);
        const osg::Vec3d end =
            targetPlace + (isHit ? scatter + osg::Vec3d(0.0, -2.0, 1.6) : scatter * 9.0 - osg::Vec3d(5.0, 12.0, 0.0));
        osg::Vec3d aim = end - muzzle;
        const double flight = aim.normalize() / speed;
        flashes->spawnAt(time, {muzzle, aim});
        tracers->spawnAt(time, {muzzle, aim});
        (isHit ? hits : misses)->spawnAt(time + flight, {end, isHit ? -aim : osg::Vec3d(osg::Z_AXIS)});
    }
}

void addStrike(osg::Group& scene) {
    const auto placeAt = [](double share) {
        return osg::Vec3d(-110.0, 60.0, 1.0) * (1.0 - share) + targetPlace * share +
               osg::Vec3d(0.0, 0.0, 110.0 * share * (1.0 - share));
    };

    // The missile ends below the ground.
    const osg::ref_ptr missile = new Mover(makeMissile(), [placeAt](double time) {
        const double share = std::clamp((time - launchTime) / (strikeTime - launchTime), 0.0, 1.1);
        return facing(placeAt(share), placeAt(share + 0.01) - placeAt(share));
    });
    const osg::ref_ptr<ParticleNode> motor = preset("missile", launchTime);
    motor->stopAt(1.1 * (strikeTime - launchTime));
    missile->carry(motor, {});
    scene.addChild(missile);

    const osg::ref_ptr target = placed(makeLorry({0.2F, 0.17F, 0.15F}), facing(targetPlace, {1.0, -0.3, 0.0}));
    target->addChild(preset("explosion", strikeTime));
    const osg::ref_ptr<ParticleNode> fire = preset("fire", strikeTime + 0.5);
    fire->setParameter("size", 2.6);
    target->addChild(placed(fire, osg::Matrixd::translate(0.0, -1.0, 2.2)));
    const osg::ref_ptr<ParticleNode> plume = preset("smoke", strikeTime + 1.0);
    plume->setParameter("shade", 0.16);
    target->addChild(placed(plume, osg::Matrixd::translate(0.0, -1.0, 5.0)));
    scene.addChild(target);
}

} // namespace

osg::ref_ptr<osg::Group> makeExercise() {
    const osg::ref_ptr scene = new particleTools::Outdoors;
    scene->setSun(235.0, 17.0);
    scene->setSurface(particleTools::Outdoors::Surface::Ground);
    const osg::ref_ptr sky = new osg::LightSource;
    sky->getLight()->setLightNum(4);
    sky->getLight()->setPosition({0.6F, -0.3F, 0.75F, 0.0F});
    sky->getLight()->setDiffuse({0.25F, 0.29F, 0.36F, 1.0F});
    sky->getLight()->setAmbient({0.05F, 0.05F, 0.05F, 1.0F});
    sky->setStateSetModes(*scene->getOrCreateStateSet(), osg::StateAttribute::ON);
    scene->addChild(sky);
    scene->addChild(makeTrees());
    const osg::ref_ptr hangar = placed(makeHangar(), facing({-40.0, 26.0, 0.0}, {-0.6, 1.0, 0.0}));
    hangar->addChild(placed(makeLorry({0.3F, 0.35F, 0.22F}), facing({3.0, -9.0, 0.0}, {0.2, -1.0, 0.0})));
    scene->addChild(hangar);
    addConvoy(*scene);
    addGunfire(*scene);
    addStrike(*scene);
    scene->addChild(placed(preset("signalsmoke"), osg::Matrixd::translate(-22.0, 70.0, 0.0)));
    const osg::ref_ptr<ParticleNode> rain = preset("rain");
    rain->setParameter("intensity", 0.35);
    scene->addChild(rain);

    setScenery(*scene, scene);
    setWind(*scene, {1.8, 0.8, 0.0});
    setBudget(*scene, {60000.0, 4e7});
    setResolutionDivisor(*scene->getOrCreateStateSet(), 2);
    return scene;
}

double findTargetVisibility(osg::Node& exercise) {
    return findTransmittance(exercise, gunPlace + osg::Vec3d(0.0, 0.0, 2.8), targetPlace + osg::Vec3d(-1.0, -2.0, 1.5));
}

} // namespace range
