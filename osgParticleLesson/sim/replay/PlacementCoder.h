#pragma once

#include "base/BitRing.h"

#include <osg/Matrixd>

#include <array>

namespace osgParticleLesson {

/// Quantises a run of placements, and writes or reads their second differences, in as many bits as each step needs.
class PlacementCoder {
public:
    /// The binary exponents of the quanta.
    struct Grid {
        /// It depends on that placement alone. At a scale of 1, the origin is kept to 0.015 mm and the axes to eight
        /// millionths. With `hasFineAxes`, those keep a millimetre across a globe.
        static Grid suiting(const osg::Matrixd& placement, bool hasFineAxes);

        bool operator==(const Grid& other) const { return axes == other.axes && origin == other.origin; }

        std::int16_t axes = 0;
        std::int16_t origin = 0;
    };

    /// Call at the start of each run.
    void start(const Grid& grid);

    void write(const osg::Matrixd& placement, BitRing& bits);
    void read(const BitRing& bits, std::uint64_t& position);

    /// How many placements of the run have been written or read.
    std::uint32_t count() const { return _count; }

    /// The last one, or with `isPrevious` the one before it.
    osg::Matrixd placement(bool isPrevious = false) const;

    /// These keep a placement whole.
    static void writeExact(const osg::Matrixd& placement, BitRing& bits);
    static osg::Matrixd readExact(const BitRing& bits, std::uint64_t& position);

private:
    /// The matrix without its last column: nine for the axes, and three for the origin.
    using Numbers = std::array<std::int64_t, 12>;

    void add(const Numbers& residuals);

    std::uint32_t _count = 0;
    double _axesQuantum = 1.0;
    double _originQuantum = 1.0;
    Numbers _last{};
    Numbers _change{};
};

} // namespace osgParticleLesson
