#pragma once

#include <osg/BoundingBox>
#include <osg/Vec4f>

#include <array>
#include <cstdint>
#include <vector>

namespace osgParticleLesson {

/// Finds the spheres that a segment passes through. It is built in a few passes, since it is used for one frame only:
/// the spheres are sorted along a space-filling curve, and runs of neighbours get boxes.
class SphereTree {
public:
    SphereTree() = default;

    /// Each is a centre and a radius. Those with no radius are left out.
    explicit SphereTree(const std::vector<osg::Vec4f>& spheres);

    /// No sphere reaches farther from the origin.
    double reach() const { return _reach; }

    /// Calls `visit` with each one's index, until that returns false. `direction` is of unit length.
    template <typename Visit>
    void forEachOn(const osg::Vec3f& start, const osg::Vec3f& direction, float length, const Visit& visit) const {
        Ray ray{start, direction, {}, length};
        for (int axis = 0; axis < 3; ++axis)
            ray.inverse[axis] = 1.0F / (std::abs(direction[axis]) > 1e-20F ? direction[axis] : 1e-20F);
        if (!_levels.empty()) descend(ray, _levels.size() - 1, 0, visit);
    }

private:
    static constexpr std::size_t fanOut = 8;

    struct Ray {
        osg::Vec3f start, direction, inverse;
        float length;
    };

    /// Boxes side by side, coordinate by coordinate, so that the compiler tests them at once.
    struct Boxes {
        std::array<std::array<float, fanOut>, 3> low, high;
    };

    struct Leaf {
        std::array<std::array<float, fanOut>, 4> spheres;
        std::array<std::uint32_t, fanOut> indices;
    };

    /// These give one bit for each that the ray meets.
    static unsigned int findCrossed(const Boxes& boxes, const Ray& ray);
    static unsigned int findCrossed(const Leaf& leaf, const Ray& ray);

    template <typename Visit>
    bool descend(const Ray& ray, std::size_t level, std::size_t index, const Visit& visit) const {
        for (unsigned int crossed = findCrossed(_levels[level][index], ray), child = index * fanOut; crossed != 0;
             crossed >>= 1U, ++child) {
            if ((crossed & 1U) == 0) continue;
            if (level > 0 && !descend(ray, level - 1, child, visit)) return false;
            for (unsigned int met = level > 0 ? 0 : findCrossed(_leaves[child], ray), place = 0; met != 0;
                 met >>= 1U, ++place)
                if ((met & 1U) != 0 && !visit(_leaves[child].indices[place])) return false;
        }
        return true;
    }

    double _reach = 0.0;
    std::vector<Leaf> _leaves;
    std::vector<std::vector<Boxes>> _levels; ///< From those of the leaves up to the root.
};

} // namespace osgParticleLesson
