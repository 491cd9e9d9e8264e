#pragma once

#include <osg/Vec4f>

#include <functional>
#include <vector>

namespace sprites {

inline constexpr int width = 128;

/// What is at one point of a cube from -1 to 1.
struct Matter {
    float extinction = 0.0F; ///< For each unit of length.
    float heat = 0.0F;       ///< From 0 to about 1.
};

using Field = std::function<Matter(const osg::Vec3f& place)>;

/// One cell of a sprite, row by row from the bottom. It is seen from +Z, and is not premultiplied.
using Picture = std::vector<osg::Vec4f>;

/// Red and green are the direction that the matter in sight is open to, and blue is how open it is.
Picture drawLit(const Field& field);

/// Colours are the glow of the matter in sight, relative to that at a heat of 1.
Picture drawGlowing(const Field& field);

} // namespace sprites
