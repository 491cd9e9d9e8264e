#pragma once

#include "render/shaders/ShaderFamily.h"

#include <osg/StateSet>

namespace osgParticleLesson {

/// How many images one draw of records can show.
inline constexpr std::size_t mostImagesPerDraw = 8;

/// What one draw of sprite records needs of its shader and its state. Sprites whose depth settings agree can share a
/// draw, whose shader then has the features of all of them.
struct SpriteStyle {
    struct Depth {
        bool tests = true;
        bool writes = false;

        /// Depth is clamped for particles without a bound, which near and far planes may not hold.
        bool clamps = false;

        unsigned int bits() const { return (tests ? 1U : 0U) | (writes ? 2U : 0U) | (clamps ? 4U : 0U); }
    };

    enum Feature : unsigned int {
        BuiltInSprites = 1,
        BlendedCells = 2,
        Relief = 4,
        Softness = 8,    ///< It reads the scene's depth, as haze does too.
        Alignment = 16,  ///< Sprites face something other than the screen.
        ImageCells = 32, ///< The image has cells, which filtering must not mix.
        Lighting = 64,
        Volume = 128,
        NormalMap = 256,
        SixWayMaps = 512,
        MotionMap = 1024,
        Ribbons = 2048,
        Tubes = 4096,
        Glare = 8192,
        Erosion = 16384,
        Marks = 32768, ///< Its records are those of marks, and no others.
        Veil = 65536   ///< It has no records, and is the pass that dims the view by its weather.
    };

    static constexpr unsigned int maps = NormalMap | SixWayMaps | MotionMap;

    static constexpr SpriteStyle ofMarks() { return {{true, false, true}, Marks | Softness | Lighting}; }
    static constexpr SpriteStyle ofVeil() { return {{false, false, true}, Veil | Softness}; }

    /// The style whose shader draws records of this one. There are few, so that effects which come into view together
    /// need no new program: plain sprites, any sprites, and any sprites or ribbons; each with computed sprites, one
    /// image, or all that a draw can have.
    SpriteStyle superset() const;

    /// The style of a draw that has both.
    SpriteStyle unitedWith(const SpriteStyle& other) const {
        return {depth, features | other.features, images + other.images};
    }

    auto key() const { return std::tuple(depth.bits(), features, images); }

    Depth depth;
    unsigned int features = 0;
    unsigned int images = 0; ///< How many image files it shows.
};

/// The state in which records of one style are drawn.
struct SpriteState {
    /// Made once for each style, and never destroyed. Any thread may call it.
    static const SpriteState& of(const SpriteStyle& style);

    std::shared_ptr<const ShaderFamily> shaders;
    osg::ref_ptr<osg::StateSet> stateSet;
    SpriteStyle style; ///< The superset that the shaders have.
};

} // namespace osgParticleLesson
