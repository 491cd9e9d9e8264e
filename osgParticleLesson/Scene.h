#pragma once

#include <osgParticleLesson/ParticleNode.h>

/// @file
/// Functions of whole scenes. Call them while no other thread changes the graph.

namespace osgParticleLesson {

/// A node that shows `object`: a node as it is, and an Effect or an EmitterConfig in a new ParticleNode, with a
/// ParticleEventHandler if it has keys. Null for anything else. Particle nodes that were read with osgDB's object cache
/// on are shared, so for a graph that has any it gives a copy, which plays from the start.
OSGPARTICLELESSON_EXPORT osg::ref_ptr<osg::Node> makeNode(osg::Object* object);

/// The particle nodes at and below `root`, each once, in the order of a traversal that ignores masks and switches.
OSGPARTICLELESSON_EXPORT std::vector<osg::ref_ptr<ParticleNode>> findParticleNodes(osg::Node& root);

/// Prepares effects that will be shown below `parent`, so that no first use stalls a frame. It compiles them now, and
/// adds a child to `parent`. In the next frame of each view, that child links all their programs and uploads their
/// textures, for the view's own depth, light and hooks. It keeps all that for as long as it lives. Returns the child,
/// which is not meant to be saved. `backend` is that of the nodes to come.
OSGPARTICLELESSON_EXPORT osg::ref_ptr<osg::Node>
prepareEffects(osg::Group& parent, const std::vector<osg::ref_ptr<Effect>>& effects,
               ParticleNode::Backend backend = ParticleNode::Backend::Cpu);

/// The share of light that gets through particles and weather between two points, from 0 to 1, as a camera at `from`
/// would see it. The points are in the coordinates that `root` stands in. It follows masks and switches, and needs no
/// GL. The first query of a node in each frame indexes its particles; see docs/simulators.md. The points must be
/// finite and under 1e30 m apart, or nothing is found between them.
OSGPARTICLELESSON_EXPORT double findTransmittance(osg::Node& root, const osg::Vec3d& from, const osg::Vec3d& to);

/// One question for findTransmittances().
struct LineOfSight {
    osg::Vec3d from; ///< The sensor, in the coordinates that the root stands in.
    osg::Vec3d to;   ///< The far end.

    /// The transmittance whose range is wanted, up to 1. With 0, none is.
    double threshold = 0.0;
};

/// What lies on a LineOfSight.
struct Sighting {
    double transmittance = 1.0;    ///< Over the whole line.
    std::optional<double> range{}; ///< The distance at which that falls below the threshold, if it does.
};

/// As findTransmittance(), for many lines at once and over all cores. Each line has the result at its own index.
OSGPARTICLELESSON_EXPORT std::vector<Sighting> findTransmittances(osg::Node& root,
                                                                  const std::vector<LineOfSight>& lines);

/// Copies the marks that the scene shows at that simulation time, emitter by emitter and oldest first. Positions are in
/// the world, and ids and velocities are 0. `root` is where the scene's update traversal starts, as a view's scene data
/// is.
OSGPARTICLELESSON_EXPORT std::vector<Particle> getMarks(const osg::Node& root, double simulationTime);

/// Removes all the marks of the scene, those of its past and of a replay's future too. Call it when an exercise starts
/// anew. A node's seek() finds its own again.
OSGPARTICLELESSON_EXPORT void clearMarks(osg::Node& root);

/// A camera from which to see a scene, in metres in the coordinates of its root.
struct PreferredView {
    osg::Vec3d eye;                            ///< Where the camera is.
    osg::Vec3d target;                         ///< The point that it looks at.
    osg::Vec3d up{0.0, 0.0, 1.0};              ///< The direction that is up in the picture.
    double fieldOfView = 45.0;                 ///< Vertical, in degrees.
    osg::Vec4d background{0.0, 0.0, 0.0, 1.0}; ///< The clear colour.
};

/// The preferred view of the first effect that has one, or else a view along +Y that holds the whole scene in
/// a picture whose width is `aspect` times its height.
OSGPARTICLELESSON_EXPORT PreferredView findView(osg::Node& root, double aspect = 1.0);

} // namespace osgParticleLesson
