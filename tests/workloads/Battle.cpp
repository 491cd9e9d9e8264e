#include "workloads/Staging.h"
#include "workloads/Workload.h"

#include <osgParticleLesson/Surroundings.h>

#include <cmath>

namespace workloads {
namespace {

using namespace osgParticleLesson;

constexpr double battleTime = 32.0; ///< When it is measured.
constexpr double battleWidth = 3000.0;
constexpr int lorries = 150;

/// Hills of some tens of metres, which fall away with the Earth's curve.
double rollingHeight(double x, double y) {
    return 14.0 * std::sin(x / 310.0) * std::cos(y / 420.0) + 6.0 * std::cos(x / 170.0 + y / 230.0) -
           (x * x + y * y) / (2.0 * osg::WGS_84_RADIUS_EQUATOR);
}

/// At `place`, with +Y along `ahead` and no roll.
osg::Matrixd heading(const osg::Vec3d& place, const osg::Vec3d& ahead) {
    return osg::Matrixd::rotate(std::atan2(ahead.z(), std::hypot(ahead.x(), ahead.y())), osg::X_AXIS) *
           osg::Matrixd::rotate(std::atan2(-ahead.x(), ahead.y()), osg::Z_AXIS) * osg::Matrixd::translate(place);
}

/// The first convoy drives north through the middle, and any others beside it.
osg::Matrixd lorryAt(const Terrain& terrain, int lorry, double time) {
    const int convoy = lorry / lorries;
    const double east = 100.0 * convoy;
    const double north = 30.0 * (lorry % lorries - lorries / 2.0) + 12.0 * (time - battleTime);
    return heading(terrain.at({east, north}), terrain.at({east, north + 3.0}) - terrain.at({east, north - 3.0}));
}

/// Spawns its node's effect on the terrain at a steady rate.
struct Shelling : osg::NodeCallback {
    Shelling(Terrain ground, double rate, const Dice& given)
        : terrain(std::move(ground)), perSecond(rate), dice(given) {}

    void operator()(osg::Node* node, osg::NodeVisitor* visitor) override {
        for (; shots < perSecond * visitor->getFrameStamp()->getSimulationTime(); ++shots)
            static_cast<ParticleNode*>(node)->spawn({terrain.at(dice.onSquare(battleWidth))});
        traverse(node, visitor);
    }

    Terrain terrain;
    double perSecond;
    Dice dice;
    int shots = 0;
};

/// Fills a group whose axes are east, north and up.
class BattleBuilder {
public:
    BattleBuilder(osg::Group& site, const Terrain& terrain, bool hasEffects, int scale)
        : _site(site), _terrain(terrain), _hasEffects(hasEffects), _scale(scale) {}

    void addAll() {
        addConvoy();
        addWrecks();
        addAircraft();
        addMissiles();
        addShelling("impactearth", 50.0 * _scale);
        addShelling("explosion", 2.0 * _scale);
        _site.addChild(effect("rain"));
    }

private:
    osg::ref_ptr<osg::Node> effect(const std::string& name,
                                   const std::function<void(ParticleNode&)>& setUp = {}) const {
        if (!_hasEffects) return new osg::Group;
        const osg::ref_ptr<ParticleNode> node = loadPreset(name);
        if (setUp) setUp(*node);
        return node;
    }

    static void place(osg::Group& parent, const osg::Vec3d& offset, osg::Node* child) {
        const osg::ref_ptr holder = new osg::MatrixTransform(osg::Matrixd::translate(offset));
        holder->addChild(child);
        parent.addChild(holder);
    }

    osg::Group& addMover(std::function<osg::Matrixd(double)> placeAt) {
        const osg::ref_ptr mover = makeMover(std::move(placeAt));
        _site.addChild(mover);
        return *mover;
    }

    osg::Vec3d anyDirection(double elevation) {
        const double azimuth = _dice.between(0.0, 2.0 * osg::PI);
        return {std::sin(azimuth) * std::cos(elevation), std::cos(azimuth) * std::cos(elevation), std::sin(elevation)};
    }

    void addConvoy() {
        for (int index = 0; index < lorries * _scale; ++index) {
            osg::Group& lorry =
                addMover([terrain = _terrain, index](double time) { return lorryAt(terrain, index, time); });
            for (const double side : {-1.05, 1.05}) place(lorry, {side, -2.6, 0.0}, effect("wheeldust"));
            place(lorry, {1.05, 0.85, 3.2}, effect("tailpipe"));
        }
    }

    void addWrecks() {
        for (int index = 0; index < 60 * _scale; ++index) {
            const osg::ref_ptr wreck = new osg::Group;
            wreck->addChild(effect("fire", [](ParticleNode& node) { node.setParameter("size", 3.0); }));
            wreck->addChild(effect("smoke", [](ParticleNode& node) { node.setParameter("size", 4.0); }));
            place(_site, _terrain.at(_dice.onSquare(battleWidth)), wreck);
        }
    }

    /// Each flies level, and is over a square of 10 km when the battle is measured.
    void addAircraft() {
        for (int index = 0; index < 40 * _scale; ++index) {
            const osg::Vec2d over = _dice.onSquare(10000.0);
            const osg::Vec3d then(over, _dice.between(2500.0, 5000.0));
            const osg::Vec3d velocity = anyDirection(0.0) * 250.0;
            addMover([=](double time) {
                return heading(then + velocity * (time - battleTime), velocity);
            }).addChild(effect("contrail"));
        }
    }

    void addMissiles() {
        constexpr double launchTime = battleTime - 10.0;
        for (int index = 0; index < 20 * _scale; ++index) {
            const osg::Vec3d launcher = _terrain.at(_dice.onSquare(battleWidth));
            const osg::Vec3d velocity = anyDirection(_dice.between(0.2, 0.7)) * 600.0;
            addMover([=](double time) {
                return heading(launcher + velocity * std::max(time - launchTime, 0.0), velocity);
            }).addChild(effect("missile", [=](ParticleNode& node) { node.setStartTime(launchTime); }));
        }
    }

    void addShelling(const std::string& name, double perSecond) {
        _site.addChild(effect(name, [&](ParticleNode& node) {
            node.setSpawnsOnly(true);
            node.addUpdateCallback(new Shelling(_terrain, perSecond, _dice));
        }));
        _dice.between(0.0, 1.0); // The next battery aims elsewhere.
    }

    osg::Group& _site;
    const Terrain& _terrain;
    bool _hasEffects;
    int _scale;
    Dice _dice;
};

/// In the site's coordinates.
PreferredView battleViewAt(BattleView view, const Terrain& terrain, double time) {
    if (view == BattleView::Cockpit) {
        const osg::Vec3d eye(-300.0, -2500.0 + 250.0 * (time - battleTime), 500.0);
        return {eye, eye + osg::Vec3d(0.0, 1000.0, -100.0), osg::Z_AXIS, 36.0, skyColor};
    }
    if (view == BattleView::Tower)
        return {terrain.at({-684.0, -1879.0}) + osg::Vec3d(0.0, 0.0, 60.0), terrain.at({}) + osg::Vec3d(0.0, 0.0, 30.0),
                osg::Z_AXIS, 5.0, skyColor};
    const osg::Matrixd lorry = lorryAt(terrain, lorries / 3, time);
    return {osg::Vec3d(-0.5, 2.0, 2.4) * lorry, osg::Vec3d(-0.5, 100.0, 2.4) * lorry, osg::Z_AXIS, 36.0, skyColor};
}

} // namespace

Workload makeBattle(BattleView view, bool hasEffects, int scale) {
    const osg::ref_ptr globe = new osg::CoordinateSystemNode;
    globe->setEllipsoidModel(new osg::EllipsoidModel);
    osg::Matrixd toWorld;
    globe->getEllipsoidModel()->computeLocalToWorldTransformFromLatLongHeight(
        osg::DegreesToRadians(49.0), osg::DegreesToRadians(12.0), 400.0, toWorld);
    const osg::ref_ptr site = new osg::MatrixTransform(toWorld);
    globe->addChild(site);

    const Terrain terrain(200, 12000.0, rollingHeight);
    site->addChild(makeSun());
    site->addChild(terrain.geometry());
    setScenery(*globe, terrain.geometry());
    setWind(*globe, {0.5, -5.0, 0.0}); // Nearly along the road, so that the convoy drives in its own dust.
    BattleBuilder(*site, terrain, hasEffects, scale).addAll();

    const auto viewAt = [=](double time) {
        PreferredView seen = battleViewAt(view, terrain, time);
        seen.eye = seen.eye * toWorld;
        seen.target = seen.target * toWorld;
        seen.up = osg::Matrixd::transform3x3(seen.up, toWorld);
        return seen;
    };
    return {globe, 1920, 1080, viewAt, battleTime};
}

} // namespace workloads
