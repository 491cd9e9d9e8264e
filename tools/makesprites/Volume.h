#pragma once

#include <osg/Vec4f>

#include <functional>
#include <vector>

namespace sprites {

inline constexpr int width = 128;

/// The medium at one point of a cube from -1 to 1.
struct Matter {
    float extinction = 0.0F; ///< The optical depth for each unit of length.
    float heat = 0.0F;       ///< The temperature, from 0 to about 1.
};

using Field = std::function<Matter(const osg::Vec3f& place)>;

/// One cell of a sprite, row by row from the bottom. It is seen from +Z, and is not premultiplied.
using Picture = std::vector<osg::Vec4f>;

/// Draws a sprite for lighting. Red and green are X and Y of the visible matter's normal, and blue is its exposure to
/// ambient light.
Picture drawLit(const Field& field);

/// Draws an emissive sprite. Its colours are the glow of the visible matter, relative to the glow at a heat of 1.
Picture drawGlowing(const Field& field);

} // namespace sprites
