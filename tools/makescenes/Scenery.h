#pragma once

#include <osgParticleLesson/ParticleNode.h>

#include <osg/Group>
#include <osg/Image>

/// Each scene, without its particles.
namespace scenes {

osg::ref_ptr<osg::Group> basinInAGarden();
osg::ref_ptr<osg::Group> crateAtNight();
osg::ref_ptr<osg::Group> hillsAtDusk();

/// This one has them, and changes the view of `fire`.
osg::ref_ptr<osg::Group> lorryOnFire(osgParticleLesson::Effect& fire, osgParticleLesson::Effect& smoke,
                                     osgParticleLesson::Effect& dust);

/// For snow.particle, because a script cannot name a computed sprite.
osg::ref_ptr<osg::Image> flakePicture();

/// A model with named parts and no effects. It is 7.5 m long, and points along +Y.
osg::ref_ptr<osg::Group> rocket();

} // namespace scenes
