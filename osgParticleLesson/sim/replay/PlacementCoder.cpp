#include "sim/replay/PlacementCoder.h"

#include <cstring>
#include <tuple>
#include <utility>

namespace osgParticleLesson {
namespace {

constexpr int axesCount = 9;
constexpr int numberCount = 12;
constexpr unsigned int widthBits = 6;

std::uint64_t bitsOfDouble(double number) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &number, sizeof bits);
    return bits;
}

double doubleOf(std::uint64_t bits) {
    double number = 0.0;
    std::memcpy(&number, &bits, sizeof number);
    return number;
}

int exponentOf(double positive) { return static_cast<int>(bitsOfDouble(positive) >> 52U) - 1023; }

double powerOfTwo(int exponent) { return doubleOf(static_cast<std::uint64_t>(exponent + 1023) << 52U); }

/// Rounds to nearest, for a number below 2^51.
std::int64_t rounded(double number) {
    constexpr double shifter = 0x1.8p52;
    return static_cast<std::int64_t>(bitsOfDouble(number + shifter) - bitsOfDouble(shifter));
}

/// Zigzag coding gives numbers near 0 few bits, whatever their sign.
std::uint64_t zigzag(std::int64_t number) {
    return number < 0 ? ~(static_cast<std::uint64_t>(number) << 1U) : static_cast<std::uint64_t>(number) << 1U;
}

std::int64_t unzigzag(std::uint64_t bits) {
    return static_cast<std::int64_t>((bits & 1U) != 0 ? ~(bits >> 1U) : bits >> 1U);
}

/// The bits that a number needs, or one more.
unsigned int widthOf(std::uint64_t bits) {
    return bits == 0 ? 0
                     : static_cast<unsigned int>(exponentOf(static_cast<double>(static_cast<std::int64_t>(bits))) + 1);
}

} // namespace

PlacementCoder::Grid PlacementCoder::Grid::suiting(const osg::Matrixd& placement, bool hasFineAxes) {
    const auto squared = [&](int row) {
        return osg::Vec3d(placement(row, 0), placement(row, 1), placement(row, 2)).length2();
    };
    const auto [shortest, longest] = std::minmax({squared(0), squared(1), squared(2)});

    // The grid changes at each fourfold scale, and not at a round one, about which a turning matrix would waver.
    const int scale = (exponentOf(1.3 * shortest) + 1024) / 4 * 2 - 512;
    constexpr int mostBits = 48;
    const auto coarsestOf = [](int exponent, double squaredSize) {
        return static_cast<std::int16_t>(std::max(exponent, exponentOf(squaredSize) / 2 - mostBits));
    };
    return {coarsestOf(scale - (hasFineAxes ? 34 : 17), longest), coarsestOf(std::min(scale, 2) - 16, squared(3))};
}

void PlacementCoder::start(const Grid& grid) {
    _count = 0;
    _axesQuantum = powerOfTwo(grid.axes);
    _originQuantum = powerOfTwo(grid.origin);
    _last = _change = {};
}

/// The first of a run is absolute.
void PlacementCoder::add(const Numbers& residuals) {
    if (_count++ == 0) return void(_last = residuals);
    for (int index = 0; index < numberCount; ++index) _last[index] += _change[index] += residuals[index];
}

void PlacementCoder::write(const osg::Matrixd& placement, BitRing& bits) {
    Numbers residuals;
    for (const auto& [first, end, quantum] :
         {std::tuple(0, axesCount, _axesQuantum), {axesCount, numberCount, _originQuantum}}) {
        const double perUnit = 1.0 / quantum;
        std::uint64_t all = 0;
        for (int index = first; index < end; ++index) {
            residuals[index] = rounded(placement(index / 3, index % 3) * perUnit) - _last[index] - _change[index];
            all |= zigzag(residuals[index]);
        }
        const unsigned int width = widthOf(all);
        std::uint64_t packed = width;
        unsigned int used = widthBits;
        for (int index = first; index < end && width > 0; ++index) {
            if (used + width > 64) bits.write(std::exchange(packed, 0), std::exchange(used, 0));
            packed |= zigzag(residuals[index]) << used;
            used += width;
        }
        bits.write(packed, used);
    }
    add(residuals);
}

void PlacementCoder::read(const BitRing& bits, std::uint64_t& position) {
    Numbers residuals;
    unsigned int width = 0;
    for (int index = 0; index < numberCount; ++index) {
        if (index == 0 || index == axesCount) width = static_cast<unsigned int>(bits.read(position, widthBits));
        residuals[index] = unzigzag(bits.read(position, width));
    }
    add(residuals);
}

osg::Matrixd PlacementCoder::placement(bool isPrevious) const {
    osg::Matrixd placement;
    for (int index = 0; index < numberCount; ++index)
        placement(index / 3, index % 3) = static_cast<double>(_last[index] - (isPrevious ? _change[index] : 0)) *
                                          (index < axesCount ? _axesQuantum : _originQuantum);
    return placement;
}

void PlacementCoder::writeExact(const osg::Matrixd& placement, BitRing& bits) {
    for (int index = 0; index < numberCount; ++index) bits.write(bitsOfDouble(placement(index / 3, index % 3)), 64);
}

osg::Matrixd PlacementCoder::readExact(const BitRing& bits, std::uint64_t& position) {
    osg::Matrixd placement;
    for (int index = 0; index < numberCount; ++index)
        placement(index / 3, index % 3) = doubleOf(bits.read(position, 64));
    return placement;
}

} // namespace osgParticleLesson
