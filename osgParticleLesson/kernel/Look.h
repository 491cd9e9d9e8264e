#pragma once

#include "model/Mesh.h"

#include <memory>

namespace osgParticleLesson {

/// The drawing settings that all of an emitter's particles share.
struct Look {
    enum class Primitive { Billboard, Point, Mesh, Ribbon, Trail };

    /// The shaders know these by number. A ribbon may be a tube, and a billboard may be glare.
    enum class Facing { Tube = -2, Glare, Screen, Eye, Velocity, Axis, Normal };

    /// Half the diagonal of a unit square.
    static constexpr double squareRadius = 0.70711;

    /// How far the corner of a ribbon can lie from its point, in widths.
    static constexpr double mitreRadius = 1.0;

    /// How far glare reaches from its source: that many widths, and that many pixels more.
    static constexpr double glareRadius = 2.5;
    static constexpr int glarePixels = 32;

    /// The metres after which a tube's material coordinates repeat. Its shader turns them by a matrix of sevenths.
    static constexpr double materialPeriod = 7.0 * 4096.0;

    bool isTube() const { return facing == Facing::Tube; }
    bool isGlare() const { return facing == Facing::Glare; }

    /// `shapeRadius` is the bounding radius of a particle one unit wide and long. The last module to call this wins.
    void setShape(Primitive shape, double shapeRadius = squareRadius) {
        primitive = shape;
        radius = shapeRadius;
    }

    Primitive primitive = Primitive::Billboard;
    Facing facing = Facing::Screen;
    double radius = squareRadius;
    bool inWorld = false;      ///< Whether drawn positions are in world space.
    bool isEverywhere = false; ///< Whether it repeats round the eye, as weather does, and so has no bound.
    bool isLevel = false;      ///< Whether it repeats only horizontally, and not through a volume.
    bool readsEyeVelocity = false;
    bool keepsPixels = false; ///< Whether it has a minimum size in pixels.

    std::shared_ptr<const Mesh> mesh;
    double shading = 0.0;

    double lightPower = 0.0; ///< The sum of its Light modules' powers.
    int columns = 1;         ///< The columns of cells in the texture.
    int rows = 1;
    bool blendsCells = false;

    /// Whether triggers change its facing or its cells. Only the render kernel then knows them.
    bool isSwitched = false;

    double wrapSize = 0.0;    ///< The length after which weather repeats.
    double longestLink = 0.0; ///< The longest gap that a ribbon joins, in metres; 0 means no limit.
    int trailPoints = 0;
    int firstTrailAttribute = 0;
    double trailSeconds = 0.0;
};

} // namespace osgParticleLesson
