#include "model/Mesh.h"

#include "base/Text.h"
#include "model/EmitterFile.h"

#include <osg/Camera>
#include <osg/ShapeDrawable>
#include <osg/TriangleFunctor>
#include <osg/TriangleIndexFunctor>

#include <algorithm>
#include <limits>
#include <string_view>

namespace osgParticleLesson {
namespace {

struct TriangleCollector {
    void operator()(std::uint32_t a, std::uint32_t b, std::uint32_t c) { triangles.push_back({a, b, c}); }
    std::vector<Mesh::Triangle> triangles;
};

struct CornerCollector {
    void operator()(const osg::Vec3& a, const osg::Vec3& b, const osg::Vec3& c) {
        corners.insert(corners.end(), {a, b, c});
    }
    std::vector<osg::Vec3> corners;
};

/// Casts the array to `Array`. Returns null unless it has a value for each vertex, or is bound overall.
template <typename Array> const Array* perVertex(const osg::Array* array, std::size_t vertices) {
    const auto* typed = dynamic_cast<const Array*>(array);
    return typed && !typed->empty() && (typed->size() >= vertices || typed->getBinding() == osg::Array::BIND_OVERALL)
               ? typed
               : nullptr;
}

template <typename Array> auto valueAt(const Array& array, std::size_t index) {
    return array[array.getBinding() == osg::Array::BIND_OVERALL ? 0 : index];
}

class MeshGatherer : public osg::NodeVisitor {
public:
    explicit MeshGatherer(const osg::Matrixd& transform)
        : osg::NodeVisitor(TRAVERSE_ACTIVE_CHILDREN), _transform(transform) {
        setNodeMaskOverride(~0U);
    }

    void apply(osg::Camera& /*camera*/) override {}

    void apply(osg::LOD& lod) override {
        for (const osg::ref_ptr<osg::Node>& child : finestChildrenOf(lod)) child->accept(*this);
    }

    void apply(osg::Transform& transform) override {
        const osg::Matrixd outer = _transform;
        transform.computeLocalToWorldMatrix(_transform, this);
        traverse(transform);
        _transform = outer;
    }

    void apply(osg::Geometry& geometry) override {
        const auto first = static_cast<std::uint32_t>(mesh.positions.size());
        if (const auto* floats = dynamic_cast<const osg::Vec3Array*>(geometry.getVertexArray()))
            for (const osg::Vec3f& vertex : *floats) mesh.positions.emplace_back(osg::Vec3d(vertex) * _transform);
        if (const auto* doubles = dynamic_cast<const osg::Vec3dArray*>(geometry.getVertexArray()))
            for (const osg::Vec3d& vertex : *doubles) mesh.positions.emplace_back(vertex * _transform);
        addAttributes(geometry, first);

        osg::TriangleIndexFunctor<TriangleCollector> collector;
        for (const osg::ref_ptr<osg::PrimitiveSet>& primitives : geometry.getPrimitiveSetList())
            primitives->accept(collector);
        const auto isUsable = [&](std::uint32_t index) {
            return index < mesh.positions.size() - first && mesh.positions[first + index].length2() < 1e30F;
        };
        for (const Mesh::Triangle& own : collector.triangles) {
            const Mesh::Triangle triangle{first + own[0], first + own[1], first + own[2]};
            // Degenerate triangles that repeat an index are how strips are stitched together, so they are not a flaw.
            const bool isJoint = own[0] == own[1] || own[1] == own[2] || own[0] == own[2];
            if (!std::all_of(own.begin(), own.end(), isUsable)) ++mesh.invalid;
            else if (mesh.areaNormal(triangle).length2() > 0.0) mesh.triangles.push_back(triangle);
            else if (!isJoint) ++mesh.degenerate;
        }
    }

    /// A terrain engine's own drawables give their triangles only to a functor.
    void apply(osg::Drawable& drawable) override {
        osg::TriangleFunctor<CornerCollector> collector;
        drawable.accept(collector);
        if (!collector.corners.empty()) apply(*internal::trianglesOf(collector.corners));
    }

    Mesh mesh;

private:
    template <typename Array, typename Item, typename Convert>
    void extend(std::vector<Item>& items, const osg::Array* source, std::size_t first, const Item& otherwise,
                Convert convert) {
        const Array* array = perVertex<Array>(source, mesh.positions.size() - first);
        if (array || !items.empty()) items.resize(mesh.positions.size(), otherwise);
        for (std::size_t index = first; array && index < items.size(); ++index)
            if (const Item item = convert(valueAt(*array, index - first)); item.length2() < 1e30F) items[index] = item;
    }

    void addAttributes(const osg::Geometry& geometry, std::size_t first) {
        const osg::Matrixd inverse = osg::Matrixd::inverse(_transform);
        const auto same = [](const auto& value) { return value; };
        extend<osg::Vec3Array>(mesh.normals, geometry.getNormalArray(), first, osg::Vec3f(),
                               [&](const osg::Vec3f& normal) { return osg::Matrixd::transform3x3(inverse, normal); });
        extend<osg::Vec2Array>(mesh.texCoords, geometry.getTexCoordArray(0), first, osg::Vec2f(0.5F, 0.5F), same);
        extend<osg::Vec4Array>(mesh.colors, geometry.getColorArray(), first, osg::Vec4f(1, 1, 1, 1), same);
        extend<osg::Vec4ubArray>(
            mesh.colors, geometry.getColorArray(), first, osg::Vec4f(1, 1, 1, 1),
            [](const osg::Vec4ub& bytes) { return osg::Vec4f(bytes.r(), bytes.g(), bytes.b(), bytes.a()) / 255.0F; });
        extend<osg::Vec3Array>(mesh.colors, geometry.getColorArray(), first, osg::Vec4f(1, 1, 1, 1),
                               [](const osg::Vec3f& opaque) { return osg::Vec4f(opaque, 1.0F); });
    }

    osg::Matrixd _transform;
};

/// The shape with that name, one metre across and centred on the origin. It is null for any other name.
osg::ref_ptr<osg::Node> builtInShape(const std::string& name) {
    const osg::ref_ptr hints = new osg::TessellationHints;
    hints->setDetailRatio(0.25F);
    if (name == "cube") return new osg::ShapeDrawable(new osg::Box({}, 1.0F));
    if (name == "sphere") return new osg::ShapeDrawable(new osg::Sphere({}, 0.5F), hints);
    if (name == "cone") return new osg::ShapeDrawable(new osg::Cone({0.0F, 0.0F, -0.25F}, 0.5F, 1.0F), hints);
    return nullptr;
}

template <typename Item> std::string_view bytesOf(const std::vector<Item>& items) {
    return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}

std::array<std::string_view, 5> arraysOf(const Mesh& mesh) {
    return {bytesOf(mesh.positions), bytesOf(mesh.normals), bytesOf(mesh.texCoords), bytesOf(mesh.colors),
            bytesOf(mesh.triangles)};
}

} // namespace

bool isBuiltInShape(const std::string& name) { return name == "cube" || name == "sphere" || name == "cone"; }

std::string Mesh::digest() const {
    std::string text = std::to_string(degenerate) + ' ' + std::to_string(invalid);
    for (const std::string_view array : arraysOf(*this))
        text += ' ' + std::to_string(array.size()) + ' ' + std::to_string(std::hash<std::string_view>()(array));
    return text;
}

std::size_t Mesh::bytes() const {
    std::size_t total = 0;
    for (const std::string_view array : arraysOf(*this)) total += array.size();
    return total;
}

osg::Vec3d Mesh::areaNormal(const Triangle& triangle) const {
    const osg::Vec3d corner = positions[triangle[0]];
    return (osg::Vec3d(positions[triangle[1]]) - corner) ^ (osg::Vec3d(positions[triangle[2]]) - corner);
}

std::string Mesh::describeFlaws() const {
    std::string flaws;
    if (degenerate > 0) flaws += "; " + std::to_string(degenerate) + " triangles with no area are left out";
    if (invalid > 0)
        flaws += "; " + std::to_string(invalid) + " triangles with a NaN, infinite or missing vertex are left out";
    if (triangles.empty()) flaws += "; it has no triangles";
    return flaws.empty() ? flaws : flaws.substr(2);
}

std::size_t Mesh::dropInvalidVertices() {
    std::vector<std::uint32_t> newIndices(positions.size());
    std::uint32_t kept = 0;
    const auto forEachArray = [&](const auto& act) {
        act(positions);
        if (!normals.empty()) act(normals);
        if (!texCoords.empty()) act(texCoords);
        if (!colors.empty()) act(colors);
    };
    for (std::size_t index = 0; index < positions.size(); ++index) {
        if (!(positions[index].length2() < 1e30F)) continue;
        forEachArray([&](auto& items) { items[kept] = items[index]; });
        newIndices[index] = kept++;
    }
    forEachArray([&](auto& items) { items.resize(kept); });
    for (Triangle& triangle : triangles)
        for (std::uint32_t& corner : triangle) corner = newIndices[corner];
    return newIndices.size() - kept;
}

osg::ref_ptr<osg::Geometry> Mesh::toGeometry() const {
    osg::ref_ptr geometry = new osg::Geometry;
    geometry->setVertexArray(new osg::Vec3Array(positions.begin(), positions.end()));
    if (!normals.empty())
        geometry->setNormalArray(new osg::Vec3Array(normals.begin(), normals.end()), osg::Array::BIND_PER_VERTEX);
    if (!texCoords.empty()) geometry->setTexCoordArray(0, new osg::Vec2Array(texCoords.begin(), texCoords.end()));
    if (!colors.empty())
        geometry->setColorArray(new osg::Vec4Array(colors.begin(), colors.end()), osg::Array::BIND_PER_VERTEX);
    const osg::ref_ptr indices = new osg::DrawElementsUInt(GL_TRIANGLES);
    for (const Triangle& triangle : triangles) indices->insert(indices->end(), triangle.begin(), triangle.end());
    geometry->addPrimitiveSet(indices);
    return geometry;
}

osg::NodeList finestChildrenOf(osg::LOD& lod) {
    // A paged LOD has ranges for children that are not loaded yet.
    const unsigned int loaded = std::min(lod.getNumChildren(), lod.getNumRanges());
    const auto fineness = [&](unsigned int child) {
        return lod.getRangeMode() == osg::LOD::DISTANCE_FROM_EYE_POINT ? -lod.getMinRange(child)
                                                                       : lod.getMaxRange(child);
    };
    float finest = std::numeric_limits<float>::lowest();
    for (unsigned int child = 0; child < loaded; ++child) finest = std::max(finest, fineness(child));
    osg::NodeList found;
    for (unsigned int child = 0; child < loaded; ++child)
        if (fineness(child) == finest) found.emplace_back(lod.getChild(child));
    return found;
}

Mesh gatherMesh(const osg::Node& node, const osg::Matrixd& transform) {
    MeshGatherer gatherer(transform);
    const_cast<osg::Node&>(node).accept(gatherer);
    return std::move(gatherer.mesh);
}

Mesh meshOf(const Value& value, const EmitterConfig& emitter, std::string* flaws, Mesh::Need need) {
    osg::ref_ptr<const osg::Node> node = value.geometry;
    const bool isBuiltIn = !node && (node = builtInShape(value.text)).valid();
    if (!node && !value.text.empty()) node = EmitterFile(emitter, value.text, EmitterFile::Kind::Model).readModel();
    Mesh mesh = node ? gatherMesh(*node) : Mesh();
    if (need == Mesh::Need::Vertices) {
        const std::size_t dropped = mesh.dropInvalidVertices();
        if (flaws && dropped > 0) *flaws = std::to_string(dropped) + " NaN or infinite vertices are left out";
        if (!mesh.positions.empty()) return mesh;
    }
    if (flaws && !isBuiltIn)
        *flaws = node ? mesh.describeFlaws()
                      : "cannot read " + cite(value.text) + " as a model, and it is not cube, sphere or cone";
    if (!mesh.triangles.empty()) return mesh;
    if (flaws) *flaws += "; a cube is used instead";
    return gatherMesh(*builtInShape("cube"));
}

} // namespace osgParticleLesson
