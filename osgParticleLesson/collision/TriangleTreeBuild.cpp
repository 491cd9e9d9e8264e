#include "collision/TriangleTree.h"

#include "base/Parallel.h"
#include "kernel/Kernel.h"
#include "kernel/Transforms.h"

#if EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

namespace osgParticleLesson {
/// A node as Embree hands it over, in memory that Embree owns.
struct TriangleTree::Built {
    static constexpr unsigned int largestLeaf = 4;

    static Built* create(RTCThreadLocalAllocator allocator) {
        return new (rtcThreadLocalAlloc(allocator, sizeof(Built), alignof(Built))) Built;
    }

    std::array<const Built*, 2> children{};
    std::array<std::uint32_t, largestLeaf> triangles{};
    std::uint32_t triangleCount = 0;
};

TriangleTree::TriangleTree(const std::vector<osg::Vec3f>& positions, const std::vector<Mesh::Triangle>& triangles,
                           const osg::Vec3d& origin, std::string flaws)
    : _origin(origin), _flaws(std::move(flaws)) {
    if (triangles.empty()) return;
    std::vector<RTCBuildPrimitive> primitives;
    primitives.reserve(triangles.size());
    for (const Mesh::Triangle& triangle : triangles) {
        osg::BoundingBoxf box;
        for (const std::uint32_t corner : triangle) box.expandBy(positions[corner]);
        primitives.push_back({box.xMin(), box.yMin(), box.zMin(), 0, box.xMax(), box.yMax(), box.zMax(),
                              static_cast<unsigned int>(primitives.size())});
    }

    // The device is never released, because releasing it would also remove oneTBB's thread limits.
    static RTCDevice device = rtcNewDevice(nullptr);
    const std::unique_ptr<RTCBVHTy, void (*)(RTCBVH)> memory(device ? rtcNewBVH(device) : nullptr, rtcReleaseBVH);
    RTCBuildArguments arguments = rtcDefaultBuildArguments();
    arguments.bvh = memory.get();
    arguments.maxDepth = deepest - 1;
    arguments.maxLeafSize = Built::largestLeaf;
    arguments.minLeafSize = 2;
    arguments.primitives = primitives.data();
    arguments.primitiveCount = arguments.primitiveArrayCapacity = primitives.size();
    arguments.createNode = [](RTCThreadLocalAllocator allocator, unsigned int, void*) -> void* {
        return Built::create(allocator);
    };
    arguments.setNodeBounds = [](void*, const RTCBounds**, unsigned int, void*) {};
    arguments.setNodeChildren = [](void* node, void** children, unsigned int, void*) {
        static_cast<Built*>(node)->children = {static_cast<Built*>(children[0]), static_cast<Built*>(children[1])};
    };
    arguments.createLeaf = [](RTCThreadLocalAllocator allocator, const RTCBuildPrimitive* first, std::size_t count,
                              void*) -> void* {
        Built* leaf = Built::create(allocator);
        for (; leaf->triangleCount < count; ++leaf->triangleCount)
            leaf->triangles[leaf->triangleCount] = first[leaf->triangleCount].primID;
        return leaf;
    };
    const void* root = nullptr;
    if (memory) parallel::isolate([&] { root = rtcBuildBVH(&arguments); });
    _triangles.reserve(triangles.size());
    if (root) flatten(*static_cast<const Built*>(root), positions, triangles);
    else _flaws = "Embree could not build its hierarchy";
}

std::vector<std::uint32_t> TriangleTree::asTexels() const {
    std::vector<std::uint32_t> words;
    if (_nodes.empty()) words.resize(4);
    else appendTexels(0, {}, words);
    return words;
}

void TriangleTree::appendTexels(std::size_t index, const osg::Matrixd& matrix,
                                std::vector<std::uint32_t>& words) const {
    const auto append = [&](const osg::Vec3f& point, std::uint32_t last) {
        words.insert(words.end(), {bitsOf(point.x()), bitsOf(point.y()), bitsOf(point.z()), last});
    };
    const Node& node = _nodes[index];
    if (node.triangleCount > 0 && !_pieces.empty())
        return _pieces[node.index].tree->appendTexels(0, _pieces[node.index].toOuter, words);
    const osg::BoundingBoxd box =
        matrix.isIdentity() ? osg::BoundingBoxd(node.low, node.high) : transformed({node.low, node.high}, matrix);
    const std::size_t skip = words.size() + 3;
    append(box._min, 0);
    append(box._max, node.triangleCount);
    for (std::uint32_t each = 0; each < node.triangleCount; ++each)
        for (const osg::Vec3f& corner : _triangles[node.index + each].corners)
            append(osg::Vec3d(corner) * matrix, _triangles[node.index + each].number);
    if (node.triangleCount == 0)
        for (const std::size_t child : {index + 1, std::size_t{node.index}}) appendTexels(child, matrix, words);
    words[skip] = static_cast<std::uint32_t>(words.size() / 4);
}

void TriangleTree::flatten(const Built& built, const std::vector<osg::Vec3f>& positions,
                           const std::vector<Mesh::Triangle>& triangles) {
    const std::size_t own = _nodes.size();
    _nodes.emplace_back();
    osg::BoundingBoxf box;
    auto index = static_cast<std::uint32_t>(_triangles.size());
    for (std::uint32_t each = 0; each < built.triangleCount; ++each) {
        const Mesh::Triangle& corners = triangles[built.triangles[each]];
        _triangles.push_back(
            {{positions[corners[0]], positions[corners[1]], positions[corners[2]]}, built.triangles[each]});
        for (const osg::Vec3f& corner : _triangles.back().corners) box.expandBy(corner);
    }
    for (const Built* child : built.children) {
        if (!child) continue;
        index = static_cast<std::uint32_t>(_nodes.size());
        flatten(*child, positions, triangles);
        box.expandBy(osg::BoundingBoxf(_nodes[index].low, _nodes[index].high));
    }
    _nodes[own] = {box._min, index, box._max, built.triangleCount};
}

} // namespace osgParticleLesson
