#pragma once

#include <osg/Geometry>

#include <functional>

namespace tests {

/// Three corners for each triangle.
inline osg::ref_ptr<osg::Geometry> trianglesOf(const std::vector<osg::Vec3>& corners) {
    osg::ref_ptr geometry = new osg::Geometry;
    geometry->setVertexArray(new osg::Vec3Array(corners.begin(), corners.end()));
    geometry->addPrimitiveSet(new osg::DrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(corners.size())));
    return geometry;
}

/// A square round the origin, of `cells` by `cells` pairs of triangles.
inline osg::ref_ptr<osg::Geometry> terrain(int cells, float width,
                                           const std::function<float(float x, float y)>& heightAt = {}) {
    std::vector<osg::Vec3> corners;
    for (int cell = 0; cell < cells * cells; ++cell) {
        for (const int corner : {0, 1, 3, 0, 3, 2}) {
            const int row = cell / cells + corner / 2;
            const float x = width * (static_cast<float>(cell % cells + corner % 2) / static_cast<float>(cells) - 0.5F);
            const float y = width * (static_cast<float>(row) / static_cast<float>(cells) - 0.5F);
            corners.emplace_back(x, y, heightAt ? heightAt(x, y) : 0.0F);
        }
    }
    return trianglesOf(corners);
}

} // namespace tests
