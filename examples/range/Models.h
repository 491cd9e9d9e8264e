#pragma once

#include <osg/Node>

/// Each model stands on the plane Z = 0, and points along +Y.
namespace range {

osg::ref_ptr<osg::Node> makeLorry(const osg::Vec3f& paint);

/// The carrier's muzzle is 2.3 m up and 4.5 m ahead.
osg::ref_ptr<osg::Node> makeGunCarrier();

/// The hangar is 26 m wide and 30 m long, and open at both ends.
osg::ref_ptr<osg::Node> makeHangar();

/// The missile's nozzle is at the origin.
osg::ref_ptr<osg::Node> makeMissile();

osg::ref_ptr<osg::Node> makeTrees();

} // namespace range
