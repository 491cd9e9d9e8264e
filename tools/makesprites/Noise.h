#pragma once

#include <osg/Math>
#include <osg/Vec3f>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

/// Three-dimensional noise that comes back to where it began as `phase` goes from 0 to 1.
namespace sprites {

/// Hashes the key to a number from 0 up to 1.
inline float chance(std::uint32_t key) {
    key = (key ^ (key >> 16U)) * 0x7FEB352DU;
    key = (key ^ (key >> 15U)) * 0x846CA68BU;
    return static_cast<float>((key ^ (key >> 16U)) >> 8U) / 16777216.0F;
}

/// Hashes the key to a vector whose components are from -1 to 1.
inline osg::Vec3f scatter(std::uint32_t key) {
    return osg::Vec3f(chance(3 * key), chance(3 * key + 1), chance(3 * key + 2)) * 2.0F - osg::Vec3f(1, 1, 1);
}

inline float ease(float from, float to, float value) {
    const float share = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
    return share * share * (3.0F - 2.0F * share);
}

/// Two fields on a lattice that repeats after `period` units, with features one unit wide.
class Noise {
public:
    static constexpr int period = 8;

    Noise(std::uint32_t seed, float phase) {
        const float angle = 2.0F * osg::PIf * phase;
        for (std::uint32_t index = 0; index < _points.size(); ++index) {
            const std::uint32_t key = 3 * (seed * 1000 + index);
            _wanders[index] = scatter(key + 1) * std::cos(angle) + scatter(key + 2) * std::sin(angle);
            _points[index] = osg::Vec3f(0.5F, 0.5F, 0.5F) + scatter(key) * 0.25F + _wanders[index] * 0.22F;
        }
    }

    /// Returns smooth vector noise, mostly from -1 to 1 on each axis.
    osg::Vec3f swirl(const osg::Vec3f& place) const {
        const osg::Vec3f cell(std::floor(place.x()), std::floor(place.y()), std::floor(place.z()));
        const osg::Vec3f share(ease(0, 1, place.x() - cell.x()), ease(0, 1, place.y() - cell.y()),
                               ease(0, 1, place.z() - cell.z()));
        osg::Vec3f sum;
        for (int corner = 0; corner < 8; ++corner) {
            const int x = corner % 2;
            const int y = corner / 2 % 2;
            const int z = corner / 4;
            sum += _wanders[indexOf(cell, x, y, z)] *
                   ((x == 1 ? share.x() : 1 - share.x()) * (y == 1 ? share.y() : 1 - share.y()) *
                    (z == 1 ? share.z() : 1 - share.z()));
        }
        return sum * 1.6F;
    }

    /// Returns cellular noise, which is about 0.5 in the middle of a cell and -0.5 between cells.
    float lumps(const osg::Vec3f& place) const {
        const osg::Vec3f cell(std::floor(place.x() - 0.5F), std::floor(place.y() - 0.5F), std::floor(place.z() - 0.5F));
        float nearest = 1.0F;
        for (int corner = 0; corner < 8; ++corner) {
            const int x = corner % 2;
            const int y = corner / 2 % 2;
            const int z = corner / 4;
            nearest = std::min(nearest,
                               (cell + osg::Vec3f(static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)) +
                                _points[indexOf(cell, x, y, z)] - place)
                                   .length2());
        }
        return 0.45F - 1.5F * nearest;
    }

private:
    static std::size_t indexOf(const osg::Vec3f& cell, int x, int y, int z) {
        const auto wrapped = [](float start, int more) {
            return static_cast<std::size_t>(static_cast<int>(start) + more + 100 * period) % period;
        };
        return (wrapped(cell.z(), z) * period + wrapped(cell.y(), y)) * period + wrapped(cell.x(), x);
    }

    std::array<osg::Vec3f, std::size_t{period} * period * period> _wanders;
    std::array<osg::Vec3f, std::size_t{period} * period * period> _points;
};

} // namespace sprites
