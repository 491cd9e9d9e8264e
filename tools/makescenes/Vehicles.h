#pragma once

#include <osg/Group>

/// Plain models that give the presets a scale and a place in the gallery. Each points along +Y.
namespace scenes {

/// 15 m long, with its nozzle at the origin. Its wingtips are 4.8 m to each side and 2.6 m ahead.
osg::ref_ptr<osg::Group> fighter();

/// 38 m long, with its engines' nozzles level with the origin.
osg::ref_ptr<osg::Group> airliner();

/// Its rotor is 14 m wide, and its skids are at the origin.
osg::ref_ptr<osg::Group> helicopter();

/// 100 m long and 14 m wide, with its bow's waterline at the origin.
osg::ref_ptr<osg::Group> ship();

/// 8 m long, with its bow's waterline at the origin.
osg::ref_ptr<osg::Group> boat();

/// Its rear wheels touch the ground 0.78 m to each side of the origin.
osg::ref_ptr<osg::Group> car();

/// A 30 mm cannon on a turret, with its muzzle at the origin, 2 m above the ground.
osg::ref_ptr<osg::Group> cannon();

} // namespace scenes
