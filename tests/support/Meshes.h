#pragma once

#include <osgParticleLesson/internal/Plugins.h>

#include <functional>

namespace tests {

using osgParticleLesson::internal::trianglesOf;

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
