#pragma once

#include "kernel/Kernel.h"
#include "model/OwnValues.h"

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

/// The numbering of what kernels read and write.
namespace osgParticleLesson {

/// Values that all particles share during a step, as 32-bit words. Vectors take three and axes nine.
namespace input {
enum : int {
    Step, ///< The low 32 bits of the step's number.
    Seed,
    Time,                     ///< Seconds: the time at which the stored ages hold.
    Span,                     ///< Steps from `Time` to the end placement: 1 in a step, and a fraction when drawing.
    Anchor,                   ///< The anchor of world particles born now.
    StartOrigin = Anchor + 3, ///< The emitter's origin, measured from the anchor.
    EndOrigin = StartOrigin + 3,
    StartAxes = EndOrigin + 3, ///< The emitter's axes, in the world.
    EndAxes = StartAxes + 9,
    InverseAxes = EndAxes + 9,        ///< The world's axes, in the emitter's coordinates.
    UprightInWorld = InverseAxes + 9, ///< Unit axes whose Z is up.
    UprightInLocal = UprightInWorld + 9,
    Velocity = UprightInLocal + 9, ///< The emitter's velocity, in the world.
    Wind = Velocity + 3,           ///< The host's wind, along the upright axes.

    // These are set for each view as it is drawn.
    Shift = Wind + 3, ///< How far world particles are drawn from where they are; see Timeline::shift().
    EyeAnchor = Shift + 3,
    EyeInWorld = EyeAnchor + 3, ///< Measured from `EyeAnchor`.
    EyeInLocal = EyeInWorld + 3,
    WorldToView = EyeInLocal + 3, ///< The world's axes, in the view.
    LocalToView = WorldToView + 9,
    UprightAtEye = LocalToView + 9,
    EyeVelocity = UprightAtEye + 9, ///< In the world.
    EyeWind = EyeVelocity + 3,      ///< The wind at the eye, less `Wind`.
    Headroom = EyeWind + 3,         ///< How far the ceiling of the weather is above the eye.
    PixelSize, ///< A pixel's width in the world at the eye, and its growth with distance; 0 with no view.
    TrailPoint = PixelSize + 2, ///< The trail's point that is being drawn; 0 is the particle itself.

    HasScenery, ///< 1 if the host has named scenery, or else 0.

    FirstParameter ///< The named parameters follow, and then the computed inputs.
};
} // namespace input

/// An input that a module works out in double precision, once per step, from the time in seconds and the seed. It is
/// null where the input is only reserved, as for a ColliderUse or a Switch.
using ComputedInput = std::function<double(double time, std::uint32_t seed)>;

/// A scene collider, as one emitter meets it.
struct ColliderUse {
    std::string name;
    bool world = false;
    int firstInput = 0; ///< The first of 12 inputs: a 3x4 matrix from a point to its displacement in the step.
};

/// A particle's attributes. Those before Anchor are always stored, as is a world particle's anchor; for all of these,
/// the attribute's number is also its column.
namespace attribute {
enum : int {
    Position, ///< For a world particle, measured from its anchor.
    Velocity = Position + 3,
    Age = Velocity + 3, ///< In steps, so that adding one never rounds. Negative before birth.
    IdLow,              ///< The birth's index, or the refill index.
    IdHigh,             ///< The birth source in the top 8 bits; then the index's high bits, or the generation.
    Anchor,
    Life = Anchor + 3, ///< Seconds.
    Size,
    Color,
    FirstOwn = Color + 4 ///< Attributes that modules declare start here.
};
} // namespace attribute

/// The frame and time of the spawn() call that a particle belongs to. In an effect that is compiled for spawns, these
/// attributes start at attribute::FirstOwn. Vectors are in the emitter's space.
namespace spawned {
enum : int {
    Anchor,
    Origin = Anchor + 3, ///< Measured from that anchor.
    AxisX = Origin + 3,
    AxisZ = AxisX + 3,
    East = AxisZ + 3, ///< This and `Up` are in the world, whatever the space.
    Up = East + 3,
    Color = Up + 3,
    Time = Color + 4, ///< Negative for particles that come from the node's own origin.
    Count
};
} // namespace spawned

/// The name of the scene collider that stands for the host's scenery. No file can name it.
inline constexpr const char* sceneryName = "\nscenery";

inline constexpr unsigned int birthSourceShift = 24;
/// The number of bits of a 64-bit id below its birth source.
inline constexpr unsigned int birthIndexBits = 32 + birthSourceShift;
inline constexpr std::uint32_t generationMask = (1U << birthSourceShift) - 1;

/// World anchors are multiples of this many metres, which a float holds exactly to 134,000 km.
inline constexpr double anchorCell = 8.0;

/// Which attributes of an emitter are stored, and where.
struct Layout {
    struct Attribute {
        std::string name;
        float initial = 0.0F;
        bool changesAfterBirth = false;
        std::optional<float> constant; ///< Set if all particles always have this value, which is then not stored.
        int column = 0;
        bool isForDrawing = false; ///< Whether it affects only the look, so that hashes leave it out.
        bool isValue = false;      ///< Whether formulas read it by a name.
    };

    std::vector<Attribute> attributes;
    int columnCount = 0;
    std::optional<int> surfaceNormal; ///< The first of the three attributes that hold event::Normal, if it has them.
    int firstInherited = 0; ///< The attributes that hold event::Inherited, in an emitter that reads any of them.
    int inheritedCount = 0;
};

/// The output slots of an update kernel that follow its columns.
namespace outcome {
enum : int {
    Dies,
    Touches, ///< Set by the quick kernel's probe, which then leaves the particle unchanged.
    Strikes, ///< This and the rest give the step's first impact; see kernel/Collision.h.
    Stops,
    Moment,
    Position,
    Normal = Position + 3,
    Module = Normal + 3, ///< The collider's index among the emitter's modules.
    Count
};
}

/// These output slots follow the `outcome` ones, once for each trigger that the emitter reports. Only a trigger that
/// emits fills more than `Fires`.
namespace event {
enum : int {
    Fires,
    Births,
    FirstBirth, ///< The number of children that the particle has had before.
    Moment,     ///< The first birth's fraction of the step. The others are spread evenly up to `LastMoment`.
    LastMoment,
    Position,
    LastPosition = Position + 3,
    Velocity = LastPosition + 3, ///< The velocity and the colour are those that the children inherit.
    Color = Velocity + 3,
    Normal = Color + 4,                                ///< What the children's Z axis is turned to, or zero.
    Inherited = Normal + 3,                            ///< The values of Wiring::inherited.
    Most = Inherited + static_cast<int>(mostInherited) ///< Wiring::eventSlots() tells how many an effect has.
};
} // namespace event

/// Makes a particle's 64-bit id from the values in its IdHigh and IdLow columns.
inline std::uint64_t joinId(float high, float low) { return std::uint64_t{bitsOf(high)} << 32U | bitsOf(low); }

/// The output slots of a render kernel.
namespace drawn {
enum : int {
    Position,
    Anchor = Position + 3,
    Offset = Anchor + 3, ///< Added to the position for drawing only, in the emitter's coordinates.
    Color = Offset + 3,
    Size = Color + 4,
    /// What the particle is aligned with or turns round, in the emitter's space. For a tube it is the material
    /// coordinate, and for glare its X is the brightness.
    Axis,
    Aspect = Axis + 3,          ///< Its length over its width.
    Stretch,                    ///< Length added for each unit of the axis.
    Turn,                       ///< Rotation round the axis or the line of sight, in turns.
    Up,                         ///< The up vector, if the axis is its normal; or a tube's billow, split and breakup.
    Pivot = Up + 3,             ///< The point of the sprite that lies on the particle, from -1/2 to 1/2 across and up.
    Pixels = Pivot + 2,         ///< Its least and greatest width on the screen, in pixels.
    Cell = Pixels + 2,          ///< The flipbook cell, the next cell, and the blend factor between them.
    Glow = Cell + 3,            ///< From 0 for alpha blending to 1 for additive.
    Lit,                        ///< The share of its colour that the host's light scales.
    Along,                      ///< From 0 to 1, along its life or its trail.
    Facing,                     ///< A Look::Facing.
    Grid,                       ///< The columns and the rows of the texture's cells.
    TrailHead = Grid + 2,       ///< The position from which a trail's stored points are measured.
    Age = TrailHead + 3,        ///< In steps; for a trail, the share of an interval since its newest point.
    Velocity,                   ///< In the emitter's space.
    Temperature = Velocity + 3, ///< Kelvin; 0 if it has none.
    Absorption,                 ///< Multiplies its opacity to a thermal sensor; negative if it has none.
    Count
};
} // namespace drawn

/// The output slots of the kernel that places a particle in a view. Only billboards and ribbons have more than the
/// centre. The rest are values of `drawn`, packed in fours as the texels of a sprite record.
namespace seen {
enum : int {
    Center,
    Color = Center + 4,
    Shape = Color + 4,   ///< Its size, aspect, turn and cell. A ribbon has drawn::Along for its turn.
    Shading = Shape + 4, ///< Its next cell, cell blend factor, glow and lit share.
    PivotAndPixels = Shading + 4,
    AxisAndStretch = PivotAndPixels + 4,
    Up = AxisAndStretch + 4, ///< The fourth word is the temperature.
    Velocity = Up + 4,       ///< In view space, including the node's. The fourth word is the absorption.
    Count = Velocity + 4
};
} // namespace seen

/// The output slots of the kernel that places a mark in a view, packed in fours as the texels of its record. Vectors
/// and lengths are in view space.
namespace marked {
enum : int {
    Center,
    Color = Center + 4,
    Normal = Color + 4, ///< The fourth word is the width.
    Top = Normal + 4,   ///< The fourth word is the length, or for a ribbon drawn::Along.
    Limits = Top + 4,   ///< Its thickness, its steepest slope in radians, its glow and its lit share.
    Cell = Limits + 4,  ///< As drawn::Cell. The fourth word is the temperature.
    Zenith = Cell + 4,  ///< The fourth word is the absorption.
    Count = Zenith + 4
};
} // namespace marked

} // namespace osgParticleLesson
