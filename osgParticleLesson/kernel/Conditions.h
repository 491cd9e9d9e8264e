#pragma once

#include <osg/Matrixd>

#include <memory>

namespace osgParticleLesson {

struct PlacedWind;

/// An ellipsoid about the origin of some coordinates, whose normal is up.
struct Globe {
    /// The height of a place above the surface, measured along the line from the centre.
    double heightOf(const osg::Vec3d& placeInWorld) const;

    osg::Matrixd toWorld;
    osg::Matrixd fromWorld;
    double flatness = 1.0; ///< Polar radius / equatorial radius; 0 for flat ground with Z up.
    double radius = 1.0;   ///< At the equator.
};

/// Unit axes that point east, north and up at a place in the world. With no globe they are the world's own.
osg::Matrixd uprightAt(const Globe* globe, const osg::Vec3d& place);

inline bool isRound(const Globe* globe) { return globe && globe->flatness > 0.0; }

/// A place's longitude and latitude in degrees, and its height. On flat ground they are its X, Y and Z there.
osg::Vec3d locate(const Globe* globe, const osg::Vec3d& place);

inline bool isUsableWind(const osg::Vec3d& wind) { return wind.length2() < 1e18; }

/// What a host tells an effect about the world round it.
struct Conditions {
    std::shared_ptr<const Globe> globe;
    osg::Vec3d wind; ///< Metres a second, along the upright axes.
    std::shared_ptr<const PlacedWind> windField;
    double hostLead = 0.0; ///< The host's time less the effect's, as PlacedWind::roundLead() gives it.
    double quality = 1.0;  ///< The share of births that take place.
    bool isPlaced = true;  ///< False while the placement is singular, when nothing is born.

    bool operator==(const Conditions& other) const {
        return globe == other.globe && wind == other.wind && windField == other.windField &&
               hostLead == other.hostLead && quality == other.quality && isPlaced == other.isPlaced;
    }
};

} // namespace osgParticleLesson
