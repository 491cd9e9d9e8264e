#pragma once

#include <osgParticleLesson/WindField.h>

#include <osg/CoordinateSystemNode>
#include <osg/Node>

#include <optional>

/// @file
/// What a scene tells the effects below a node or a state set: its air, its ground, its budget and its sensors.
/// Surroundings.h has the rules.

namespace osgParticleLesson {

/// The air's velocity in metres a second, along the upright axes: east, north and up on a globe. Drag modules feel it.
/// The setting nearest above an effect counts. One that is not finite is ignored.
OSGPARTICLELESSON_EXPORT void setWind(osg::Node& node, const osg::Vec3d& wind);
/// The wind that was set on this node, if any.
OSGPARTICLELESSON_EXPORT std::optional<osg::Vec3d> getWind(const osg::Node& node);

/// Wind that varies; see docs/wind.md. It takes the place of any wind on this node, as setWind() takes that of a field,
/// and the wind or the field nearest above an effect counts. The node holds a reference, and effects follow later
/// changes to the field. Null takes a field away.
OSGPARTICLELESSON_EXPORT void setWindField(osg::Node& node, const WindField* field);
/// The field that was set on this node, or null.
OSGPARTICLELESSON_EXPORT const WindField* getWindField(const osg::Node& node);

/// The share of births that take place, held from 0 to 1. Refills are not thinned. The settings above an effect
/// multiply.
OSGPARTICLELESSON_EXPORT void setQuality(osg::Node& node, double quality);
/// The quality that was set on this node, or else 1.
OSGPARTICLELESSON_EXPORT double getQuality(const osg::Node& node);

/// The most that one view draws of the effects below a node, between them. 0 stands for no limit.
struct Budget {
    double particles = 0.0; ///< Particles, and points of ribbons.
    double pixels = 0.0;    ///< Pixels, once for each sprite that covers them.
};

/// Caps what each view draws of the effects below the node, and changes nothing that is simulated. The particles that
/// are smallest on the screen are thinned first. The budget nearest above an effect counts.
OSGPARTICLELESSON_EXPORT void setBudget(osg::Node& node, const Budget& budget);
/// The budget that was set on this node, if any.
OSGPARTICLELESSON_EXPORT std::optional<Budget> getBudget(const osg::Node& node);

/// What weather and GroundCollider modules below `node` meet: every triangle below `scenery`, as it is in each frame.
/// Its nodes are read after the update traversal, by one thread at a time, which may be a worker. It does not keep the
/// scenery alive, and null takes it away. It marks the scenery with a user value, by which a saved or cloned scene
/// finds it again.
OSGPARTICLELESSON_EXPORT void setScenery(osg::Node& node, osg::Node* scenery);
/// The scenery that was set on this node, or null.
OSGPARTICLELESSON_EXPORT osg::ref_ptr<osg::Node> getScenery(const osg::Node& node);

/// States that the coordinates below the node are geocentric on that ellipsoid, or with null that they are flat with +Z
/// up. This counts before any osg::CoordinateSystemNode, and before an effect's own guess.
OSGPARTICLELESSON_EXPORT void setGlobe(osg::Node& node, const osg::EllipsoidModel* ellipsoid);
/// A copy of the ellipsoid that was set on this node, which is null for flat ground. No value if nothing was set.
OSGPARTICLELESSON_EXPORT std::optional<osg::ref_ptr<osg::EllipsoidModel>> getGlobe(const osg::Node& node);

/// Whether marks lie on what is drawn with this state set. By default they lie on all that is drawn in the render bins
/// below 9, which is all that is opaque. Give false for a vehicle, and true for a transparent sea that writes depth.
/// The setting nearest above a drawable counts. In a view that shows marks, such drawables are drawn just after them,
/// or just before them.
OSGPARTICLELESSON_EXPORT void setTakesMarks(osg::StateSet& stateSet, bool takes);
/// What was set on this state set, if anything.
OSGPARTICLELESSON_EXPORT std::optional<bool> getTakesMarks(const osg::StateSet& stateSet);

/// Scales the detail that views draw. At 1, the default, a view leaves out only what its pixels could hardly show. 2
/// draws what twice the resolution would need, and infinity draws every particle. A value that is not above 0 is
/// ignored.
OSGPARTICLELESSON_EXPORT void setDetail(osg::StateSet& stateSet, double detail);
/// The detail that was set on this state set, if any.
OSGPARTICLELESSON_EXPORT std::optional<double> getDetail(const osg::StateSet& stateSet);

/// A camera that sees long-wave infrared. Temperatures are in kelvin.
struct ThermalSensor {
    double coldest = 270.0;  ///< What is shown as black.
    double hottest = 400.0;  ///< What is shown as white.
    double air = 288.0;      ///< The temperature of particles that have none of their own.
    bool isBlackHot = false; ///< Whether black and white change places.
};

/// Has particles drawn as the sensor sees them; give it a camera's state set. Give no sensor to turn it off. If the
/// temperatures are not above 0, or not in order, nothing is set and the result is false.
OSGPARTICLELESSON_EXPORT bool setThermalSensor(osg::StateSet& stateSet, const std::optional<ThermalSensor>& sensor);
/// The sensor that was set on this state set, if any.
OSGPARTICLELESSON_EXPORT std::optional<ThermalSensor> getThermalSensor(const osg::StateSet& stateSet);

} // namespace osgParticleLesson
