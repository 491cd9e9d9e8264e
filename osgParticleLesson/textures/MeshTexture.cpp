#include "textures/MeshTexture.h"

#include "textures/UnscaledTexture.h"

namespace osgParticleLesson {

osg::ref_ptr<osg::Texture> makeMeshTexture(const Mesh& mesh) {
    constexpr int cornersPerRow = 512;
    const osg::ref_ptr image = new osg::Image;
    image->allocateImage(3 * cornersPerRow, static_cast<int>(3 * mesh.triangles.size()) / cornersPerRow + 1, 1, GL_RGBA,
                         GL_FLOAT);
    image->setInternalTextureFormat(GL_RGBA32F_ARB);
    std::fill_n(image->data(), image->getTotalSizeInBytes(), 0);
    auto* texel = reinterpret_cast<osg::Vec4f*>(image->data());
    for (const Mesh::Triangle& triangle : mesh.triangles) {
        for (const std::uint32_t corner : triangle) {
            osg::Vec3d normal = mesh.normals.empty() || mesh.normals[corner] == osg::Vec3f()
                                    ? mesh.areaNormal(triangle)
                                    : osg::Vec3d(mesh.normals[corner]);
            normal.normalize();
            const osg::Vec2f place = mesh.texCoords.empty() ? osg::Vec2f(0.5F, 0.5F) : mesh.texCoords[corner];
            *texel++ = {mesh.positions[corner], place.x()};
            *texel++ = {normal, place.y()};
            *texel++ = mesh.colors.empty() ? osg::Vec4f(1, 1, 1, 1) : mesh.colors[corner];
        }
    }
    osg::ref_ptr<osg::Texture> texture = new UnscaledTexture(image, false);
    texture->setFilter(osg::Texture::MIN_FILTER, osg::Texture::NEAREST);
    texture->setFilter(osg::Texture::MAG_FILTER, osg::Texture::NEAREST);
    return texture;
}

} // namespace osgParticleLesson
