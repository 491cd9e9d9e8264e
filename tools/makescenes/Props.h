#pragma once

#include <osg/Geometry>
#include <osg/Group>

#include <functional>

/// Textures, surfaces, light and sky for the sample scenes, all computed.
namespace scenes {

/// Hashes the arguments to a number from 0 to 1.
float chance(int x, int y);

/// Returns smooth noise from 0 to 1, with `cellsX` by `cellsY` features. Its period in `u` and `v` is 1.
float noise(float u, float v, int cellsX, int cellsY);

/// Returns three octaves of noise, from 0 to 1.
float roughNoise(float u, float v, int cells);

using Paint = std::function<osg::Vec3(float u, float v)>;

/// Gives the node a material and, if `paint` is set, a repeating texture that is saved inside the scene.
void applyMaterial(osg::Node& node, float gloss, const Paint& paint = {}, int textureSize = 128);

struct Corner {
    osg::Vec3 position;
    osg::Vec2 texCoord;
    osg::Vec4 color{1, 1, 1, 1};
};

/// Makes a smooth surface through `corner(column, row)`. Seen from its front, columns run to the right and rows
/// upwards.
osg::ref_ptr<osg::Geometry> sheet(int columns, int rows, const std::function<Corner(int column, int row)>& corner);

struct ProfilePoint {
    float radius;
    float height;
    float shade = 1.0F;
    float alpha = 1.0F;
};

/// Revolves a profile about Z. The profile runs from the outside inwards. The texture wraps `repeats` times, or if that
/// is 0 it lies flat and repeats every `tile` metres.
osg::ref_ptr<osg::Geometry> lathe(const std::vector<ProfilePoint>& profile, int sides, float repeats, float tile);

/// Makes a box that is rotated about Y by `roll` radians.
osg::ref_ptr<osg::Node> block(const osg::Vec3& center, const osg::Vec3& size, const osg::Vec3& color,
                              float roll = 0.0F);

/// Makes a light source, and turns it on for `lit`. A position with w = 0 is a direction.
osg::ref_ptr<osg::Node> light(int number, const osg::Vec4& position, const osg::Vec3& color, const osg::Vec3& ambient,
                              osg::Group& lit);

/// Makes a backdrop that fills the view, with the colours in bands from the bottom to the top.
osg::ref_ptr<osg::Node> sky(const std::vector<osg::Vec3>& colors);

} // namespace scenes
