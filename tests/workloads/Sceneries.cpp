#include "workloads/Staging.h"
#include "workloads/Workload.h"

#include <osgParticleLesson/Surroundings.h>

#include <osg/PagedLOD>
#include <osg/ShapeDrawable>

#include <cmath>

namespace workloads {
namespace {

using namespace osgParticleLesson;

constexpr double townWidth = 3000.0;

/// Adds a group that no camera draws, so that the cost of drawing scenery does not hide that of colliding with it.
osg::Group& addUndrawn(osg::Group& root) {
    struct Hide : osg::NodeCallback {
        void operator()(osg::Node* /*node*/, osg::NodeVisitor* /*visitor*/) override {}
    };
    const osg::ref_ptr group = new osg::Group;
    group->setCullCallback(new Hide);
    root.addChild(group);
    return *group;
}

/// Fires all round, from 2 degrees below the level to 2 above.
struct Gun : osg::NodeCallback {
    Gun(const osg::Vec3d& place, double phase) : muzzle(place), shots(phase) {}

    void operator()(osg::Node* node, osg::NodeVisitor* visitor) override {
        for (; shots < 10.0 * visitor->getFrameStamp()->getSimulationTime(); shots += 1.0) {
            const double azimuth = 2.4 * shots + muzzle.x();
            static_cast<ParticleNode*>(node)->spawn(
                {muzzle, osg::Vec3d(std::cos(azimuth), std::sin(azimuth), 0.035 * std::sin(1.7 * shots + muzzle.y()))});
        }
        traverse(node, visitor);
    }

    osg::Vec3d muzzle;
    double shots;
};

Workload makeGunfire(osg::Group& root, osg::Node& scenery, TownFire fire, double height) {
    Dice dice;
    for (int gun = 0; gun < 100 && fire != TownFire::None; ++gun) {
        const osg::ref_ptr<ParticleNode> node = loadPreset("tracer");
        node->setSpawnsOnly(true);

        // Guns stand at the crossings of the streets.
        const osg::Vec2d place = dice.onSquare(townWidth / 30.0);
        if (fire != TownFire::Idle)
            node->addUpdateCallback(
                new Gun({30.0 * std::round(place.x()), 30.0 * std::round(place.y()), height}, dice.between(0.0, 1.0)));
        root.addChild(node);
    }
    if (fire != TownFire::AtLevelFloor) setScenery(root, &scenery);
    return {&root, 1920, 1080,
            [](double) {
                return PreferredView{{0.0, -townWidth, 800.0}, {}, osg::Z_AXIS, 36.0, skyColor};
            },
            4.0};
}

double hillAt(double x, double y) { return 6.0 * std::sin(x / 110.0) * std::cos(y / 140.0); }

osg::ref_ptr<osg::Geometry> makeTile(int cells, double width, const osg::Vec3d& center) {
    return Terrain(cells, width, [&](double x, double y) { return hillAt(center.x() + x, center.y() + y); }).geometry();
}

/// Fills the group with a square of tiles, each below a transform. `wrap` may put a node between the two.
void addTiles(osg::Group& ground, int tiles, int cells, double width,
              const std::function<osg::ref_ptr<osg::Node>(osg::Geometry*)>& wrap) {
    for (int row = 0; row < tiles; ++row) {
        for (int column = 0; column < tiles; ++column) {
            const osg::Vec3d center =
                osg::Vec3d(column + 0.5 - tiles / 2.0, row + 0.5 - tiles / 2.0, 0.0) * (width / tiles);
            const osg::ref_ptr place = new osg::MatrixTransform(osg::Matrixd::translate(center));
            place->addChild(wrap(makeTile(cells, width / tiles, center)));
            ground.addChild(place);
        }
    }
}

/// In each frame, pages one tile's finer level out and another's in. What comes in is a new geometry.
struct Pager : osg::NodeCallback {
    void operator()(osg::Node* node, osg::NodeVisitor* visitor) override {
        const std::size_t turn = visitor->getFrameStamp()->getFrameNumber();
        osg::PagedLOD& going = *tiles[turn * 37 % tiles.size()];
        osg::PagedLOD& coming = *tiles[(turn + 100) * 37 % tiles.size()];
        going.osg::Group::removeChildren(1, 1);
        if (coming.getNumChildren() == 1)
            coming.addChild(osg::clone(coming.getChild(0), osg::CopyOp::SHALLOW_COPY), 0.0F, 500.0F);
        traverse(node, visitor);
    }

    std::vector<osg::ref_ptr<osg::PagedLOD>> tiles;
};

} // namespace

Workload makeTown(int houses, TownFire fire) {
    const osg::ref_ptr root = new osg::Group;
    osg::Group& town = addUndrawn(*root);
    const int side = 2 * static_cast<int>(std::ceil(std::sqrt(houses) / 2.0));
    town.addChild(Terrain(1, 30.0 * side, [](double, double) { return 0.0; }).geometry());
    for (int house = 0; house < houses; ++house) {
        const int row = house / side;
        const osg::ref_ptr place = new osg::MatrixTransform(
            osg::Matrixd::translate(30.0 * (house % side - side / 2.0 + 0.5), 30.0 * (row - side / 2.0 + 0.5), 4.0));
        place->addChild(new osg::ShapeDrawable(new osg::Box({}, 12.0F, 10.0F, 8.0F)));
        town.addChild(place);
    }
    return makeGunfire(*root, town, fire, 2.0);
}

Workload makePagedGround(TownFire fire) {
    const osg::ref_ptr root = new osg::Group;
    osg::Group& ground = addUndrawn(*root);
    const osg::ref_ptr pager = new Pager;
    addTiles(ground, 16, 64, townWidth, [&](osg::Geometry* tile) {
        const osg::ref_ptr lod = pager->tiles.emplace_back(new osg::PagedLOD);
        lod->addChild(tile, 500.0F, 1e9F);
        return osg::ref_ptr<osg::Node>(lod);
    });
    root->addUpdateCallback(pager);
    return makeGunfire(*root, ground, fire, 8.0);
}

Workload makeRainFlight(int tiles, bool hasScenery) {
    const osg::ref_ptr root = new osg::Group;
    osg::Group& ground = addUndrawn(*root);
    addTiles(ground, tiles, 1008 / tiles, 4000.0, [](osg::Geometry* tile) { return osg::ref_ptr<osg::Node>(tile); });
    root->addChild(loadPreset("rain"));
    if (hasScenery) setScenery(*root, &ground);
    const auto viewAt = [](double time) {
        const osg::Vec3d eye = osg::Vec3d(150.0, 200.0, 0.0) * (time - 8.0) + osg::Vec3d(0.0, 0.0, 60.0);
        return PreferredView{eye, eye + osg::Vec3d(150.0, 200.0, -20.0), osg::Z_AXIS, 36.0, skyColor};
    };
    return {root, 1920, 1080, viewAt, 2.0};
}

} // namespace workloads
