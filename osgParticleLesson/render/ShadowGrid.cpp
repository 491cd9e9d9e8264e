#include "render/ShadowGrid.h"

namespace osgParticleLesson {
namespace {

constexpr int widestGrid = 32;

/// The next of 1, 1.25, 1.5 or 1.75 times a power of two. Cells of such sizes stay in their places while a cloud
/// changes.
float roundedUp(float length) {
    int exponent = 0;
    const float fraction = std::frexp(length, &exponent);
    return std::ldexp(std::ceil(8.0F * fraction) / 8.0F, exponent);
}

/// A puff's weights on one axis, for the cells from `first` on. They add up to 1.
struct Spread {
    Spread(float center, float radius, int cells)
        : first(std::max(static_cast<int>(center - radius + 1.0F), 0)),
          count(std::min(static_cast<int>(center + radius) + 1, cells) - first) {
        float sum = 1e-12F;
        for (int index = 0; index < count; ++index)
            sum += weights[index] =
                osg::square(1.0F - osg::square((static_cast<float>(first + index) - center) / radius));
        for (int index = 0; index < count; ++index) weights[index] /= sum;
    }

    int first;
    int count;
    std::array<float, widestGrid + 2> weights; // NOLINT(cppcoreguidelines-pro-type-member-init): as far as it is used
};

} // namespace

ShadowGrid::Axes ShadowGrid::axesFor(const osg::Vec3d& towardsSun) {
    osg::Vec3f across = osg::Vec3f(towardsSun) ^ (std::abs(towardsSun.z()) < 0.999 ? osg::Z_AXIS : osg::Y_AXIS);
    across.normalize();
    return {across, across ^ osg::Vec3f(towardsSun), -towardsSun};
}

void ShadowGrid::build(const NodeLight& node, const Axes& axes) {
    _own.clear();
    _texels.clear();
    _size = {};
    if (node.puffs.empty()) return;
    thread_local std::vector<Puff> turned;
    turned.clear();
    osg::BoundingBoxf extent;
    float radii = 0.0F;
    for (const Puff& puff : node.puffs) {
        const osg::Vec3f place(puff.place * axes[0], puff.place * axes[1], puff.place * axes[2]);
        turned.push_back({place, puff.radius, puff.crossSection});
        for (int axis = 0; axis < 3; ++axis) {
            extent._min[axis] = std::min(extent._min[axis], place[axis] - puff.radius);
            extent._max[axis] = std::max(extent._max[axis], place[axis] + puff.radius);
        }
        radii += puff.radius;
    }

    osg::Vec3f low;
    for (int axis = 0; axis < 3; ++axis) {
        const float length = extent._max[axis] - extent._min[axis];
        const float finest = axis < 2 ? 0.55F * radii / static_cast<float>(turned.size()) : 0.0F;
        _cell[axis] =
            roundedUp(std::max({length / static_cast<float>((axis < 2 ? widestGrid : slices) - 2), finest, 1e-4F}));
        low[axis] = std::floor(extent._min[axis] / _cell[axis]) * _cell[axis];
        const int count =
            axis < 2 ? std::clamp(static_cast<int>((extent._max[axis] - low[axis]) / _cell[axis]) + 2, 2, widestGrid)
                     : slices;
        if (axis < 2) _size[axis] = count;
        _box._min[axis] = node.origin * osg::Vec3d(axes.at(axis)) + low[axis];
        _box._max[axis] = _box._min[axis] + (count - 1.0) * _cell[axis];
    }
    _own.resize(static_cast<std::size_t>(_size.x()) * _size.y());
    for (const Puff& puff : turned) splat({puff.place - low, puff.radius, puff.crossSection});
}

/// Its place is measured from the grid's corner.
void ShadowGrid::splat(const Puff& puff) {
    const Spread across(puff.place.x() / _cell.x(), std::max(puff.radius / _cell.x(), 1.0F), _size.x());
    const Spread up(puff.place.y() / _cell.y(), std::max(puff.radius / _cell.y(), 1.0F), _size.y());

    // Depth builds up along the light's way through the puff.
    const float thickness = std::max(1.2F * puff.radius / _cell.z(), 1.0F);
    const float entry = puff.place.z() / _cell.z() - 0.5F * thickness;
    const float depth = puff.crossSection / (_cell.x() * _cell.y());
    Column ramp;
    for (int slice = 0; slice < slices; ++slice)
        ramp[slice] = depth * std::min(std::max((static_cast<float>(slice) - entry) * (1.0F / thickness), 0.0F), 1.0F);
    for (int row = 0; row < up.count; ++row) {
        Column* const columns = &_own[(up.first + row) * _size.x() + across.first];
        for (int column = 0; column < across.count; ++column)
            for (int slice = 0; slice < slices; ++slice)
                columns[column][slice] += up.weights[row] * across.weights[column] * ramp[slice];
    }
}

void ShadowGrid::addShadowOf(const ShadowGrid& caster, std::vector<Column>& total) const {
    const osg::Vec3f start = osg::componentDivide(osg::Vec3f(_box._min - caster._box._min), caster._cell);
    const osg::Vec3f step = osg::componentDivide(_cell, caster._cell);
    for (int row = 0; row < _size.y(); ++row) {
        const float y = start.y() + step.y() * static_cast<float>(row);
        for (int column = 0; y > 0.0F && y < static_cast<float>(caster._size.y() - 1) && column < _size.x(); ++column) {
            const float x = start.x() + step.x() * static_cast<float>(column);
            if (!(x > 0.0F && x < static_cast<float>(caster._size.x() - 1))) continue;
            const Column* const below = &caster._own[static_cast<int>(y) * caster._size.x() + static_cast<int>(x)];
            const Column* const above = below + caster._size.x();
            const float right = x - static_cast<float>(static_cast<int>(x));
            const float top = y - static_cast<float>(static_cast<int>(y));
            const auto depthAt = [&](int slice) {
                return (below[0][slice] * (1.0F - right) + below[1][slice] * right) * (1.0F - top) +
                       (above[0][slice] * (1.0F - right) + above[1][slice] * right) * top;
            };
            Column& sum = total[row * _size.x() + column];
            const float whole = depthAt(slices - 1);
            if (start.z() >= slices - 1 || whole == 0.0F) {
                for (float& each : sum) each += whole;
                continue;
            }
            for (int slice = 0; slice < slices; ++slice) {
                const float z = start.z() + step.z() * static_cast<float>(slice);
                if (z > 0.0F)
                    sum[slice] += z >= slices - 1.5F
                                      ? whole
                                      : depthAt(static_cast<int>(
                                            z + 0.5F)); // NOLINT(bugprone-incorrect-roundings): it is positive
            }
        }
    }
}

void ShadowGrid::finish(const std::vector<const ShadowGrid*>& casters) {
    thread_local std::vector<Column> total;
    total = _own;
    for (const ShadowGrid* caster : casters) addShadowOf(*caster, total);
    _texels.resize(total.size());
    for (std::size_t column = 0; column < total.size(); ++column) {
        std::array<int, slices> codes; // NOLINT(cppcoreguidelines-pro-type-member-init): filled next
        for (int slice = 0; slice < slices; ++slice)
            codes[slice] = static_cast<int>(255.9F * total[column][slice] / (total[column][slice] + halfDepth));
        std::copy(codes.begin(), codes.end(), _texels[column].begin());
    }
}

osg::Matrixd ShadowGrid::fromWorld(const Axes& axes) const {
    osg::Matrixd matrix;
    for (int axis = 0; axis < 3 && !isEmpty(); ++axis) {
        for (int from = 0; from < 3; ++from)
            matrix(from, axis) = static_cast<double>(axes.at(axis)[from]) / _cell[axis];
        matrix(3, axis) = -_box._min[axis] / _cell[axis];
    }
    return matrix;
}

} // namespace osgParticleLesson
