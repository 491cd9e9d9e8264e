#pragma once

#include <osgParticleLesson/EmitterConfig.h>

#include <osg/Geometry>
#include <osg/LOD>

#include <array>
#include <cstdint>

namespace osgParticleLesson {

/// Triangles with finite corners and some area. The other arrays are empty, or as long as `positions`.
struct Mesh {
    using Triangle = std::array<std::uint32_t, 3>;
    enum class Need { Triangles, Vertices };

    std::vector<osg::Vec3f> positions;
    std::vector<osg::Vec3f> normals;
    std::vector<osg::Vec2f> texCoords;
    std::vector<osg::Vec4f> colors;
    std::vector<Triangle> triangles;
    std::size_t degenerate = 0; ///< Triangles left out for having no area.
    std::size_t invalid = 0;    ///< Triangles left out for a corner that is NaN, infinite or missing.

    /// The triangle's normal, whose length is twice the triangle's area.
    osg::Vec3d areaNormal(const Triangle& triangle) const;

    /// A message that says which triangles were left out, or that there are none. It is empty if the mesh has no flaws.
    std::string describeFlaws() const;

    /// Removes the vertices that are NaN or infinite, which no triangle has, and returns how many there were.
    std::size_t dropInvalidVertices();

    osg::ref_ptr<osg::Geometry> toGeometry() const;

    /// A hash of the whole mesh as text, for use as a cache key.
    std::string digest() const;
    std::size_t bytes() const;
};

/// The finest of its children that are loaded.
osg::NodeList finestChildrenOf(osg::LOD& lod);

/// The triangles at and below `node`, masked or not, at their finest level of detail. `transform` is applied after
/// the node's own, in double precision.
Mesh gatherMesh(const osg::Node& node, const osg::Matrixd& transform = {});

/// Whether it is `cube`, `sphere` or `cone`.
bool isBuiltInShape(const std::string& name);

/// The mesh that a property stands for: its geometry, a built-in shape, or a model file. `flaws` receives a message on
/// what is wrong with it. If it lacks the triangles or vertices that `need` asks for, a cube is returned instead.
Mesh meshOf(const Value& value, const EmitterConfig& emitter, std::string* flaws = nullptr,
            Mesh::Need need = Mesh::Need::Triangles);

} // namespace osgParticleLesson
