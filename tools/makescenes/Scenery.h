#pragma once

#include <osgParticleLesson/ParticleNode.h>

#include <osg/Group>
#include <osg/Image>

#include <functional>

/// These build the scenery of the sample scenes, to which the caller adds the effects.
namespace scenes {

osg::ref_ptr<osg::Group> basinInAGarden();
osg::ref_ptr<osg::Group> crateAtNight();
osg::ref_ptr<osg::Group> hillsAtDusk();

/// This scene includes its effects. It changes the preferred view of `fire`.
osg::ref_ptr<osg::Group> lorryOnFire(osgParticleLesson::Effect& fire, osgParticleLesson::Effect& smoke,
                                     osgParticleLesson::Effect& dust);

/// A scene for the gallery: the preset of that name, on its vehicle if it has one.
osg::ref_ptr<osg::Group> presetInItsSetting(const std::string& name, osgParticleLesson::Effect& effect);

/// The scene of the README's picture, which is taken at 70 s. `load` gives a preset by its name.
osg::ref_ptr<osg::Group>
showcase(const std::function<osg::ref_ptr<osgParticleLesson::Effect>(const std::string&)>& load);

/// Draws the texture for snow.particle, because a script cannot name a built-in sprite.
osg::ref_ptr<osg::Image> flakePicture();

/// Makes a model with named parts and no effects. It is 7.5 m long, and points along +Y.
osg::ref_ptr<osg::Group> rocket();

} // namespace scenes
