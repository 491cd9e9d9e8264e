#pragma once

#include <osgParticleLesson/Export.h>

#include <osg/Group>

#include <vector>

/// @file
/// The light that effects with a Light module give to the host's own objects; see docs/light.md.

namespace osgParticleLesson {

/// The light of one effect. At a distance d it is as bright as `color` / (d² + radius²), where full sun is about 1.
struct EffectLight {
    osg::Vec3d position; ///< In the world.
    osg::Vec3f color;    ///< It flickers from frame to frame.
    float radius = 0.0F; ///< The size of the glowing part, in metres.
};

/// The lights of the last update that are brightest at `place`, brightest first. `root` is a view's scene data, or
/// the node at which update traversals start. Call it between frames, or late in the update traversal.
OSGPARTICLELESSON_EXPORT std::vector<EffectLight> findLights(const osg::Node& root, const osg::Vec3d& place,
                                                             std::size_t most);

/// Adds a child to `root` that gives each camera `count` osg::LightSources, numbered from `firstNumber`, at the lights
/// that are brightest at its eye, and turns them on for all of `root`. Returns the child, which is not meant to be
/// saved. Null if the numbers go beyond 7.
OSGPARTICLELESSON_EXPORT osg::ref_ptr<osg::Group> addLightSources(osg::Group& root, unsigned int firstNumber,
                                                                  unsigned int count);

} // namespace osgParticleLesson
