#include "makescenes/Props.h"

#include <osg/Camera>
#include <osg/LightSource>
#include <osg/Material>
#include <osg/ShapeDrawable>
#include <osg/Texture2D>

#include <algorithm>
#include <cstdint>
#include <random>

namespace scenes {

float chance(int x, int y) {
    std::seed_seq seeds{x, y};
    std::uint32_t bits = 0;
    seeds.generate(&bits, &bits + 1);
    return static_cast<float>((bits * 2654435761U) >> 8U) / 16777216.0F;
}

float noise(float u, float v, int cellsX, int cellsY) {
    const float x = (u - std::floor(u)) * cellsX;
    const float y = (v - std::floor(v)) * cellsY;
    const auto blend = [](float from, float to, float along) {
        const float share = along - std::floor(along);
        return from + (to - from) * share * share * (3.0F - 2.0F * share);
    };
    const auto at = [&](int right, int up) {
        return chance((static_cast<int>(x) + right) % cellsX + 100 * cellsX, (static_cast<int>(y) + up) % cellsY);
    };
    return blend(blend(at(0, 0), at(1, 0), x), blend(at(0, 1), at(1, 1), x), y);
}

float roughNoise(float u, float v, int cells) {
    return 0.5F * noise(u, v, cells, cells) + 0.3F * noise(u, v, 3 * cells, 3 * cells) +
           0.2F * noise(u, v, 9 * cells, 9 * cells);
}

void applyMaterial(osg::Node& node, float gloss, const Paint& paint, int textureSize) {
    const osg::ref_ptr material = new osg::Material;
    material->setColorMode(osg::Material::AMBIENT_AND_DIFFUSE);
    material->setSpecular(osg::Material::FRONT_AND_BACK, {gloss, gloss, gloss, 1.0F});
    material->setShininess(osg::Material::FRONT_AND_BACK, 30.0F);
    node.getOrCreateStateSet()->setAttribute(material);
    if (!paint) return;

    const osg::ref_ptr image = new osg::Image;
    image->allocateImage(textureSize, textureSize, 1, GL_RGB, GL_UNSIGNED_BYTE);
    image->setWriteHint(osg::Image::STORE_INLINE);
    for (int row = 0; row < textureSize; ++row) {
        for (int column = 0; column < textureSize; ++column) {
            const osg::Vec3 color = paint((column + 0.5F) / textureSize, (row + 0.5F) / textureSize);
            for (int channel = 0; channel < 3; ++channel)
                image->data(column, row)[channel] =
                    static_cast<unsigned char>(255.0F * std::clamp(color[channel], 0.0F, 1.0F));
        }
    }
    const osg::ref_ptr texture = new osg::Texture2D(image);
    texture->setWrap(osg::Texture::WRAP_S, osg::Texture::REPEAT);
    texture->setWrap(osg::Texture::WRAP_T, osg::Texture::REPEAT);
    node.getStateSet()->setTextureAttributeAndModes(0, texture);
}

osg::ref_ptr<osg::Geometry> sheet(int columns, int rows, const std::function<Corner(int, int)>& corner) {
    const osg::ref_ptr positions = new osg::Vec3Array;
    const osg::ref_ptr normals = new osg::Vec3Array(osg::Array::BIND_PER_VERTEX);
    const osg::ref_ptr texCoords = new osg::Vec2Array;
    const osg::ref_ptr colors = new osg::Vec4Array(osg::Array::BIND_PER_VERTEX);
    const osg::ref_ptr indices = new osg::DrawElementsUShort(GL_TRIANGLES);
    const auto at = [&](int column, int row) {
        return corner(std::clamp(column, 0, columns), std::clamp(row, 0, rows)).position;
    };
    const auto tidy = [](auto vector) {
        for (float& part : vector._v) part = std::round(part * 1000.0F) / 1000.0F + 0.0F;
        return vector;
    };
    for (int row = 0; row <= rows; ++row) {
        for (int column = 0; column <= columns; ++column) {
            const Corner here = corner(column, row);
            osg::Vec3 normal =
                (at(column + 1, row) - at(column - 1, row)) ^ (at(column, row + 1) - at(column, row - 1));
            if (normal.normalize() == 0.0F) normal = osg::Z_AXIS;
            positions->push_back(tidy(here.position));
            normals->push_back(tidy(normal));
            texCoords->push_back(tidy(here.texCoord));
            colors->push_back(tidy(here.color));
            if (row == rows || column == columns) continue;
            for (const int step : {0, 1, columns + 2, 0, columns + 2, columns + 1})
                indices->push_back(row * (columns + 1) + column + step);
        }
    }
    osg::ref_ptr geometry = new osg::Geometry;
    geometry->setVertexArray(positions);
    geometry->setNormalArray(normals);
    geometry->setTexCoordArray(0, texCoords);
    geometry->setColorArray(colors);
    geometry->addPrimitiveSet(indices);
    return geometry;
}

osg::ref_ptr<osg::Geometry> lathe(const std::vector<ProfilePoint>& profile, int sides, float repeats, float tile) {
    std::vector<float> along{0.0F};
    for (std::size_t index = 1; index < profile.size(); ++index)
        along.push_back(along.back() + std::hypot(profile[index].radius - profile[index - 1].radius,
                                                  profile[index].height - profile[index - 1].height));
    return sheet(sides, static_cast<int>(profile.size()) - 1, [&](int side, int index) {
        const ProfilePoint& point = profile[index];
        // The seam is at the back.
        const float angle = osg::PI_2f + 2.0F * osg::PIf * side / sides;
        const osg::Vec3 position(point.radius * std::cos(angle), point.radius * std::sin(angle), point.height);
        const osg::Vec2 place = repeats > 0.0F ? osg::Vec2(repeats * side / sides, along[index] / tile)
                                               : osg::Vec2(position.x(), position.y()) / tile;
        return Corner{position, place, {point.shade, point.shade, point.shade, point.alpha}};
    });
}

osg::ref_ptr<osg::Node> light(int number, const osg::Vec4& position, const osg::Vec3& color, const osg::Vec3& ambient,
                              osg::Group& lit) {
    const osg::ref_ptr source = new osg::LightSource;
    osg::Light& lamp = *source->getLight();
    lamp.setLightNum(number);
    lamp.setPosition(position);
    lamp.setDiffuse({color, 1.0F});
    lamp.setSpecular({color, 1.0F});
    lamp.setAmbient({ambient, 1.0F});
    if (position.w() != 0.0F) lamp.setQuadraticAttenuation(0.012F);
    source->setStateSetModes(*lit.getOrCreateStateSet(), osg::StateAttribute::ON);
    return source;
}

osg::ref_ptr<osg::Node> sky(const std::vector<osg::Vec3>& colors) {
    const int bands = static_cast<int>(colors.size()) - 1;
    const osg::ref_ptr camera = new osg::Camera;
    camera->setName("sky");
    camera->setReferenceFrame(osg::Transform::ABSOLUTE_RF);
    camera->setRenderOrder(osg::Camera::NESTED_RENDER);
    camera->setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
    camera->setInheritanceMask(camera->getInheritanceMask() & ~osg::Camera::COMPUTE_NEAR_FAR_MODE);
    camera->addChild(sheet(1, bands, [&](int column, int row) {
        return Corner{{2.0F * column - 1.0F, 2.0F * row / bands - 1.0F, 0.0F}, {}, {colors[row], 1.0F}};
    }));
    osg::StateSet& state = *camera->getOrCreateStateSet();
    state.setMode(GL_LIGHTING, osg::StateAttribute::OFF);
    state.setMode(GL_DEPTH_TEST, osg::StateAttribute::OFF);
    state.setRenderBinDetails(-10, "RenderBin");
    return camera;
}

osg::ref_ptr<osg::Node> block(const osg::Vec3& center, const osg::Vec3& size, const osg::Vec3& color, float roll) {
    const osg::ref_ptr box = new osg::Box(center, size.x(), size.y(), size.z());
    box->setRotation({roll, osg::Y_AXIS});
    const osg::ref_ptr drawable = new osg::ShapeDrawable(box);
    drawable->setColor({color, 1.0F});
    return drawable;
}

} // namespace scenes
