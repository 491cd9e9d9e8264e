#pragma once

#include <osg/Group>

/// Each scene, without its particles.
namespace scenes {

osg::ref_ptr<osg::Group> basinInAGarden();
osg::ref_ptr<osg::Group> crateAtNight();
osg::ref_ptr<osg::Group> hillsAtDusk();

} // namespace scenes
