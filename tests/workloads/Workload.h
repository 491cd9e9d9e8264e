#pragma once

#include <osgParticleLesson/Scene.h>

#include <algorithm>
#include <functional>

/// The scenes that measure speed. docs/benchmark.md defines them.
namespace workloads {

struct Workload {
    osg::ref_ptr<osg::Group> root = new osg::Group;
    int width = 640;  ///< Pixels.
    int height = 480; ///< Pixels.
    std::function<osgParticleLesson::PreferredView(double time)> viewAt;
    double settlingTime = 3.0; ///< The simulation time from which it is measured.
    int views = 1;             ///< Any beyond the first are slave cameras, turned aside by 10 degrees each.
};

/// Makes one copy of an effect. With empty groups, a workload is the same scene without particles.
using CopyMaker = std::function<osg::ref_ptr<osg::Node>()>;

/// Loads a preset anew, with osgDB::readRefNodeFile(). Throws if it does not load.
osg::ref_ptr<osgParticleLesson::ParticleNode> loadPreset(const std::string& name);

/// How the copies of one effect are laid out.
struct Crowd {
    /// From 1 m/s up to what takes a copy one radian round its circle in a second.
    double speedInYard() const { return std::clamp(speed, 1.0, yardScale); }

    int copies = 1000;
    double settlingTime = 3.0; ///< Seconds until their number of particles is steady.
    double speed = 0.0;        ///< Metres a second, in the field.
    double yardScale = 1.0;    ///< Multiplies every length of the yard.
    double fieldHeight = 0.0;  ///< Metres above the field.
    double sunHeight = 0.0;    ///< Degrees. With 0, the yard has the viewer's headlight and the field its usual sun.
};

/// Every preset that goes on until it is stopped, with a crowd that suits it.
const std::vector<std::pair<std::string, Crowd>>& endlessPresets();

/// Copies on a grid, 1 m apart, each driving round a circle of 1 m. All are in view: from 50 m, or
/// from farther if there are over 1,000.
Workload makeYard(const CopyMaker& make, const Crowd& crowd);

/// Copies at random on a square of 3 km, seen from 60 m above the middle of one edge.
Workload makeField(const CopyMaker& make, const Crowd& crowd);

enum class BattleView { Cockpit, Tower, Driver };

/// A convoy, wrecks, aircraft, missiles, impacts and rain, over rolling terrain on a globe.
/// `scale` multiplies the number of each, but for the rain, on the same ground.
Workload makeBattle(BattleView view, bool hasEffects = true, int scale = 1);

/// Aircraft with five minutes of `contrail`, at random over a square of 300 km and 9 to 12 km up. They are seen from
/// 8 km above the middle of one edge.
Workload makeAirways(int aircraft, bool hasEffects = true);

/// That many craters of `impactearth`, on rolling ground 200 m wide that is all in view, once their dust has settled.
/// They come from spawns, or from as many nodes that have removed themselves.
Workload makeCraters(int count, bool hasOwnNodes);

/// What the guns of a town fire at.
enum class TownFire { None, AtLevelFloor, AtScenery, Idle };

/// Houses 30 m apart, each a geometry of its own below a transform, all in one group. 100 guns among the middle 10,000
/// each fire ten rounds of `tracer` a second. The houses are not drawn.
Workload makeTown(int houses, TownFire fire);

/// A cockpit 60 m up at 250 m/s in `rain`, over two million triangles in `tiles` by `tiles` geometries. The ground is
/// not drawn.
Workload makeRainFlight(int tiles, bool hasScenery);

/// The town's guns over 256 paged tiles of 8,192 triangles, of which one is replaced in every frame.
Workload makePagedGround(TownFire fire);

} // namespace workloads
