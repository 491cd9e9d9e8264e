#pragma once

#include <osg/Geometry>
#include <osg/Group>

#include <functional>

/// Textures, surfaces, light and sky for the sample scenes, all computed.
namespace scenes {

/// From 0 to 1, the same for the same arguments.
float chance(int x, int y);

/// Smooth, from 0 to 1, with `cellsX` by `cellsY` features. It repeats with `u` and `v` every 1.
float noise(float u, float v, int cellsX, int cellsY);

/// Noise with finer noise upon it.
float roughNoise(float u, float v, int cells);

using Paint = std::function<osg::Vec3(float u, float v)>;

/// Gives the node a material and, if `paint` is set, a repeating texture that is saved inside the scene.
void applyMaterial(osg::Node& node, float gloss, const Paint& paint = {}, int textureSize = 128);

struct Corner {
    osg::Vec3 position;
    osg::Vec2 texCoord;
    osg::Vec4 color{1, 1, 1, 1};
};

/// A smooth sheet through `corner(column, row)`, facing the side from which columns run to the right and rows upwards.
osg::ref_ptr<osg::Geometry> sheet(int columns, int rows, const std::function<Corner(int column, int row)>& corner);

struct ProfilePoint {
    float radius;
    float height;
    float shade = 1.0F;
    float alpha = 1.0F;
};

/// A profile turned round Z, running from the outside inwards. The texture goes `repeats` times round, or lies flat
/// with one copy every `tile` metres if that is 0.
osg::ref_ptr<osg::Geometry> lathe(const std::vector<ProfilePoint>& profile, int sides, float repeats, float tile);

/// A box, rolled round Y.
osg::ref_ptr<osg::Node> block(const osg::Vec3& center, const osg::Vec3& size, const osg::Vec3& color,
                              float roll = 0.0F);

/// A position with w = 0 is a direction.
osg::ref_ptr<osg::Node> light(int number, const osg::Vec4& position, const osg::Vec3& color, const osg::Vec3& ambient,
                              osg::Group& lit);

/// A backdrop that fills the view, in bands of colour from the bottom to the top.
osg::ref_ptr<osg::Node> sky(const std::vector<osg::Vec3>& colors);

} // namespace scenes
