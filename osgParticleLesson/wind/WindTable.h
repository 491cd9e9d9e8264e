#pragma once

#include "wind/WindLanes.h"

#include <osgParticleLesson/WindField.h>

#include <osg/Vec2d>
#include <osg/Vec4f>

#include <array>
#include <cstdint>

namespace osgParticleLesson {

/// A WindGrid in the form that both back ends sample. It never changes.
///
/// Each column's levels are sorted and have no gaps. A sample interpolates whole levels, with their heights, between
/// the four columns round it, and then between the two levels round its own height. So levels may follow the terrain or
/// the pressure, and the file's own points keep their values.
class WindTable {
public:
    /// Why the grid cannot be used, or else empty text.
    static std::string findError(const WindGrid& grid);

    /// The grid must have no error.
    explicit WindTable(const WindGrid& grid);

    WindGrid toGrid() const;

    /// Whether the wind is the same all over each level.
    bool isProfile() const { return _columns == 1 && _rows == 1; }

    /// The place of its middle among its columns.
    double middle() const { return 0.5 * (_columns - 1); }

    /// The place of a time among the grid's.
    float sliceAt(double time) const;

    bool covers(const osg::Vec2d& cell) const;

    /// A cell is a place among the columns and the rows. It mirrors gpu/wind.glsl.
    osg::Vec3f sample(const osg::Vec2f& cell, float height, float slice) const;

    /// Samples `count` places, whose columns, rows and heights are in three arrays.
    void sample(const std::array<const float*, 3>& places, float slice, const std::array<float*, 3>& winds,
                std::size_t count) const;

    /// The first has the numbers of columns, rows, levels and slices, as floats. Each other is a velocity and its
    /// height. The level changes fastest, then the column, the row and the slice.
    const std::vector<osg::Vec4f>& texels() const { return _texels; }

    bool isGeographic;
    WindGrid::Axis x, y;
    std::vector<double> times;
    float fastest = 0.0F;     ///< Metres a second.
    std::uint64_t digest = 0; ///< Of all its content.

private:
    static constexpr std::size_t guessCount = windLanes::Moment::guessCount;

    osg::Vec4f* columnAt(std::size_t slice, std::size_t index) {
        return &_texels[1 + (slice * _rows * _columns + index) * _levels];
    }

    void readSlice(const WindGrid& grid, std::size_t slice);
    void planGuesses();

    std::uint32_t _columns; ///< A grid that goes round the globe has its first column again at its end.
    std::uint32_t _rows;
    std::uint32_t _givenLevels;
    std::uint32_t _levels; ///< At least 2.
    std::uint32_t _slices;
    std::vector<osg::Vec4f> _texels;
    std::vector<bool> _isMissing; ///< For each of the grid's own columns in each slice.

    /// These three are as in windLanes::Moment.
    std::array<std::uint16_t, guessCount> _guesses{};
    float _lowest = 0.0F;
    float _guessScale = 0.0F;
};

} // namespace osgParticleLesson
