#pragma once

#include "kernel/Conditions.h"
#include "wind/WindTable.h"

namespace osgParticleLesson {

/// The state of a WindField at one moment, as records and steps hold it. It never changes.
struct PlacedWind {
    /// From where a place is on the ground to the table's cells, as a scale and then an offset on each axis.
    struct Mapping {
        /// The column is that of the turn of the globe which is nearest to the table.
        osg::Vec2d operator()(const osg::Vec2d& place) const {
            osg::Vec2d cell = osg::componentMultiply(place, scale) + offset;
            if (period > 0.0) cell.x() -= period * std::floor((cell.x() - middle) / period + 0.5);
            return cell;
        }

        osg::Vec2d scale, offset;
        double height = 0.0; ///< Added to a height in the scene.
        double period =
            0.0; ///< The columns in one turn of the globe, or 0 if there is no globe in the scene or the grid.
        double middle = 0.0; ///< The table's middle column.
    };

    static const std::shared_ptr<const PlacedWind>& of(const WindField& field) { return field._wind; }

    /// It takes a longitude and a latitude in degrees on a globe, and otherwise X and Y.
    Mapping mappingFor(bool isOnGlobe) const;

    /// East, north and up, at a place in the world.
    osg::Vec3d at(const Globe* globe, const osg::Vec3d& place, float slice) const;

    /// Rounds the host's lead over an effect's clock, so that the record takes a new one only when the wind could tell.
    double roundLead(double seconds) const;

    /// It is equal for equal winds, and a double holds it exactly.
    double digest() const;

    std::shared_ptr<const WindTable> table;
    std::optional<osg::Vec3d> origin{};
    double startTime = 0.0;
};

} // namespace osgParticleLesson
