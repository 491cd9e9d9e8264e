#include "light/ShadowGrid.h"

namespace osgParticleLesson {
namespace {

constexpr int widestGrid = 32;

/// Rounds up to 1, 1.25, 1.5 or 1.75 times a power of two. Cells of such sizes stay in their places while a cloud
/// changes.
float roundedUp(float length) {
    int exponent = 0;
    const float fraction = std::frexp(length, &exponent);
    return std::ldexp(std::ceil(8.0F * fraction) / 8.0F, exponent);
}

osg::Vec3f alongAxes(const osg::Vec3f& place, const ShadowGrid::Axes& axes) {
    return {place * axes[0], place * axes[1], place * axes[2]};
}

/// Taking `term` by value tells the compiler that it does not overlap `sum`.
template <typename Column> void addScaled(Column& sum, const Column term, float weight) {
    for (std::size_t slice = 0; slice < sum.size(); ++slice) sum[slice] += weight * term[slice];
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

void ShadowGrid::layOut(const NodeLight& node, const Axes& axes, const ShadowDetail& detail) {
    _size = {};
    if (node.puffs.empty()) return;
    osg::BoundingBoxf extent;
    float radii = 0.0F;
    for (const Puff& puff : node.puffs) {
        const osg::Vec3f place = alongAxes(puff.place, axes);
        for (int axis = 0; axis < 3; ++axis) {
            extent._min[axis] = std::min(extent._min[axis], place[axis] - puff.radius);
            extent._max[axis] = std::max(extent._max[axis], place[axis] + puff.radius);
        }
        radii += puff.radius;
    }

    const auto seen = static_cast<float>(detail.widthAt(node.origin + axes[0] * extent.center().x() +
                                                        axes[1] * extent.center().y() + axes[2] * extent.center().z()) -
                                         (detail.isPerspective ? detail.width * extent.radius() : 0.0));
    _isCoarse = extent.zMax() - extent.zMin() < 6.0F * seen;
    for (int axis = 0; axis < 3; ++axis) {
        const float length = extent._max[axis] - extent._min[axis];
        const float finest = axis < 2 ? std::max(0.55F * radii / static_cast<float>(node.puffs.size()), seen) : 0.0F;
        _cell[axis] =
            roundedUp(std::max({length / static_cast<float>((axis < 2 ? widestGrid : slices) - 2), finest, 1e-4F}));
        _corner[axis] = std::floor(extent._min[axis] / _cell[axis]) * _cell[axis];
        const int count = axis < 2 ? std::clamp(static_cast<int>((extent._max[axis] - _corner[axis]) / _cell[axis]) + 2,
                                                2, widestGrid)
                                   : slices;
        if (axis < 2) _size[axis] = count;
        _box._min[axis] = node.origin * osg::Vec3d(axes.at(axis)) + _corner[axis];
        _box._max[axis] = _box._min[axis] + (count - 1.0) * _cell[axis];
    }
}

void ShadowGrid::build(const NodeLight& node, const Axes& axes, Column* columns, Texel* texels) {
    _own = columns;
    _texels = texels;
    std::fill_n(_own, columnCount(), Column{});
    for (const Puff& puff : node.puffs) splat({alongAxes(puff.place, axes) - _corner, puff.radius, puff.crossSection});
}

/// Adds one puff's optical depth. The puff's place must be measured from the grid's corner.
void ShadowGrid::splat(const Puff& puff) {

    // Depth builds up along the light's way through the puff.
    const float thickness = std::max(1.2F * puff.radius / _cell.z(), 1.0F);
    const float entry = puff.place.z() / _cell.z() - 0.5F * thickness;
    const float depth = puff.crossSection / (_cell.x() * _cell.y());
    Column ramp;
    for (int slice = 0; slice < slices; ++slice)
        ramp[slice] = depth * std::min(std::max((static_cast<float>(slice) - entry) * (1.0F / thickness), 0.0F), 1.0F);
    const osg::Vec2f center(puff.place.x() / _cell.x(), puff.place.y() / _cell.y());
    if (puff.radius <= std::min(_cell.x(), _cell.y())) {
        // It is shared between the four columns round it.
        const int left = std::clamp(static_cast<int>(center.x()), 0, _size.x() - 2);
        const int bottom = std::clamp(static_cast<int>(center.y()), 0, _size.y() - 2);
        const float right = std::min(center.x() - static_cast<float>(left), 1.0F);
        const float top = std::min(center.y() - static_cast<float>(bottom), 1.0F);
        Column* const below = &_own[bottom * _size.x() + left];
        addScaled(below[0], ramp, (1.0F - right) * (1.0F - top));
        addScaled(below[1], ramp, right * (1.0F - top));
        addScaled(below[_size.x()], ramp, (1.0F - right) * top);
        addScaled(below[_size.x() + 1], ramp, right * top);
        return;
    }
    const Spread across(center.x(), std::max(puff.radius / _cell.x(), 1.0F), _size.x());
    const Spread up(center.y(), std::max(puff.radius / _cell.y(), 1.0F), _size.y());
    for (int row = 0; row < up.count; ++row)
        for (int column = 0; column < across.count; ++column)
            addScaled(_own[(up.first + row) * _size.x() + across.first + column], ramp,
                      up.weights[row] * across.weights[column]);
}

void ShadowGrid::addShadowOf(const ShadowGrid& caster, std::vector<Column>& total) const {
    const osg::Vec3f start = osg::componentDivide(osg::Vec3f(_box._min - caster._box._min), caster._cell);
    const osg::Vec3f step = osg::componentDivide(_cell, caster._cell);

    // One depth serves a whole column that lies behind the caster, or is small on the screen.
    const bool isEven = _isCoarse || start.z() >= slices - 1.0F;
    const auto middle = static_cast<int>(std::clamp(start.z() + step.z() * (0.5F * slices), 0.0F, slices - 1.0F));
    if (isEven && middle == 0) return;
    std::array<float, slices> places{};
    for (int slice = 0; slice < slices && !isEven; ++slice)
        places[slice] = std::clamp(start.z() + step.z() * static_cast<float>(slice), 0.0F, slices - 1.001F);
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
            constexpr float faintest = 0.004F;
            const float whole = depthAt(isEven ? middle : slices - 1);
            if (whole < faintest) continue;
            Column& sum = total[row * _size.x() + column];
            if (isEven) {
                for (float& each : sum) each += whole;
                continue;
            }
            Column depths; // NOLINT(cppcoreguidelines-pro-type-member-init): filled next
            for (int slice = 0; slice < slices; ++slice) depths[slice] = depthAt(slice);
            for (int slice = 0; slice < slices; ++slice) {
                const auto before = static_cast<int>(places[slice]);
                sum[slice] += depths[before] +
                              (depths[before + 1] - depths[before]) * (places[slice] - static_cast<float>(before));
            }
        }
    }
}

void ShadowGrid::finish(const std::vector<const ShadowGrid*>& casters) {
    thread_local std::vector<Column> total;
    total.reserve(std::size_t{widestGrid} * widestGrid);
    total.assign(_own, _own + columnCount());
    for (const ShadowGrid* caster : casters) addShadowOf(*caster, total);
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
