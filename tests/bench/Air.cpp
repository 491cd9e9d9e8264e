// What wind fields, particles from the host, and many lines of sight cost.

#include "Rows.h"
#include "Stage.h"
#include "workloads/Staging.h"

#include <osgParticleLesson/Surroundings.h>

#include <limits>

namespace bench {
namespace {

using namespace osgParticleLesson;

/// As a global forecast of one degree: 32 levels whose heights vary, at two times.
osg::ref_ptr<WindField> makeForecast() {
    WindGrid grid{true, {0.0, 1.0, 360}, {-90.0, 1.0, 181}, {}, {0.0, 10800.0}, {}};
    for (int point = 0; point < 2 * 32 * 181 * 360; ++point) {
        const int row = point / 360 % 181;
        const int level = point / (360 * 181) % 32;
        const double wave = std::sin(0.1 * (point % 360) + 0.13 * row + 0.2 * level);
        grid.heights.push_back(static_cast<float>(20.0 * level * (level + wave * 0.3)));
        grid.velocities.emplace_back(osg::Vec3d(5.0 + level * wave, 4.0 * std::cos(0.2 * row), 0.0));
    }
    return new WindField(grid);
}

/// One node on a globe, seen whole. With no field it has a uniform wind.
workloads::Workload makeWindy(const osg::ref_ptr<osg::Node>& node, const WindField* field, double distance,
                              double seconds) {
    workloads::Workload windy;
    const osg::ref_ptr earth = new osg::EllipsoidModel;
    osg::Matrixd toWorld;
    earth->computeLocalToWorldTransformFromLatLongHeight(0.85, 0.2, 400.0, toWorld);
    const osg::ref_ptr site = new osg::MatrixTransform(toWorld);
    site->addChild(node);
    windy.root->addChild(site);
    setGlobe(*windy.root, earth);
    setWind(*windy.root, {5.0, 2.0, 0.0});
    setWindField(*windy.root, field);
    setDetail(*windy.root->getOrCreateStateSet(), std::numeric_limits<double>::infinity());
    windy.viewAt = [=](double) {
        return PreferredView{osg::Vec3d(0, -distance, distance) * toWorld, toWorld.getTrans()};
    };
    windy.settlingTime = seconds;
    return windy;
}

void compareWinds(const std::string& what, const WindField& field, const std::function<osg::ref_ptr<osg::Node>()>& make,
                  double distance) {
    Stage inGrid(makeWindy(make(), &field, distance, 4.0));
    Stage inUniform(makeWindy(make(), nullptr, distance, 4.0));
    Stage empty(makeWindy(new osg::Group, nullptr, distance, 0.0));
    printCost(what + " in a global grid", "in a uniform wind", costsOf({&inGrid, &inUniform, &empty}, 8), "2× at most");
}

/// Gives its node the same particles anew in each frame.
struct Resupply : osg::NodeCallback {
    void operator()(osg::Node* node, osg::NodeVisitor* visitor) override {
        ParticleNode& own = *static_cast<ParticleNode*>(node->asGroup()->getChild(0));
        if (!own.setParticles(own.getEffect()->getEmitters()[0]->getName(), particles))
            throw std::runtime_error("the particles were refused");
        traverse(node, visitor);
    }

    std::vector<SuppliedParticle> particles;
};

} // namespace

void measureWinds() {
    const osg::ref_ptr<WindField> forecast = makeForecast();
    compareWinds(
        "the fountain of 100,000, with drag,", *forecast,
        [] { return ourFountainWith([](EmitterConfig& emitter) { emitter.addModule("Drag"); })(100000).node; }, 30.0);
    compareWinds(
        "100,000 of `windstreaks` over the whole globe", *forecast,
        [] {
            const osg::ref_ptr<ParticleNode> node = loadPreset("windstreaks");
            EmitterConfig& streaks = *node->getEffect()->getEmitters()[0];
            streaks.set("capacity", 130000.0);
            streaks.getModules()[0]->set("perSecond", 40000.0);
            node->setParameter("radius", 1.28e7);
            node->setParameter("height", 9000.0);
            return node;
        },
        2e7);

    workloads::Workload battle = workloads::makeBattle(workloads::BattleView::Cockpit);
    Stage uniform(battle);
    battle = workloads::makeBattle(workloads::BattleView::Cockpit);
    setWindField(*battle.root, forecast);
    Stage inGrid(battle);
    Stage empty(workloads::makeBattle(workloads::BattleView::Cockpit, false));
    printCost("the battle in that grid", "in a uniform wind", costsOf({&inGrid, &uniform, &empty}, 4), "none");
}

void measureSupply() {
    Stage simulated(ourFountain, 1'000'000);
    const osg::ref_ptr resupply = new Resupply;
    for (const Particle& each : findParticleNodes(simulated.root()).at(0)->getSimulation().getParticles())
        resupply->particles.push_back({each.position, each.size, each.color});
    const auto makeSupplied = [&](int alive) {
        const osg::ref_ptr above = new osg::Group;
        above->addChild(ourFountain(alive).node);
        above->addUpdateCallback(resupply);
        return Fountain{above, {}};
    };
    Stage supplied(makeSupplied, 1'000'000, 1, 0.2);
    Stage empty(noFountain, 0);
    printCost("a million particles, replaced in each frame", "the fountain of a million",
              costsOf({&supplied, &simulated, &empty}, 6), "2× at most");
}

/// A sensor's raster of 100 by 100 lines over a view of the battle, and 10,000 lines between random places on its
/// ground.
void measureSightings() {
    Stage peer(osgParticleFountain, 100, 1000);
    Stage noPeer(noFountain, 0, 1000);
    const double yardstick = costsOf({&peer, &noPeer}, 4)[0];
    const workloads::Workload battle = workloads::makeBattle(workloads::BattleView::Cockpit);
    Stage stage(battle);
    const osg::Matrixd site = battle.root->getChild(0)->asTransform()->asMatrixTransform()->getMatrix();
    workloads::Dice dice;
    std::vector<LineOfSight> raster;
    std::vector<LineOfSight> scattered;
    for (int row = 0; row < 100; ++row)
        for (int column = 0; column < 100; ++column) {
            raster.push_back({osg::Vec3d(-300, -2500, 500) * site,
                              osg::Vec3d(30.0 * column - 1500.0, 30.0 * row - 1500.0, 0.0) * site, 0.1});
            scattered.push_back(
                {osg::Vec3d(dice.onSquare(3000.0), 22.0) * site, osg::Vec3d(dice.onSquare(3000.0), 22.0) * site, 0.1});
        }
    for (const std::vector<LineOfSight>* const lines : {&raster, &scattered}) {
        std::vector<double> times;
        for (int frame = 0; frame < 20; ++frame) {
            stage.frameWithoutPixels();
            const double start = milliseconds();
            const std::vector<Sighting> sightings = findTransmittances(*battle.root, *lines);
            times.push_back(milliseconds() - start);
            if (std::none_of(sightings.begin(), sightings.end(),
                             [](const Sighting& each) { return each.transmittance == 0.0; }))
                throw std::runtime_error("the lines of sight miss the battle");
        }
        printCost(std::string("10,000 lines of sight with ranges, ") +
                      (lines == &raster ? "from the cockpit over the battle" : "at random across its ground"),
                  "the yardstick", {quantileOf(times, 0.5), yardstick}, "0.5× at most");
    }
}

} // namespace bench
