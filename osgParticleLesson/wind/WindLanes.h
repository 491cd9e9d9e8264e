#pragma once

#include <osg/Vec4f>

#include <array>
#include <cstdint>

/// The vector loop that samples a WindTable.
namespace osgParticleLesson::windLanes {

/// A table at one moment, which lies between two of its slices.
struct Moment {
    static constexpr std::size_t guessCount = 1024;

    const osg::Vec4f* earlier;
    const osg::Vec4f* later;
    float share; ///< That of the later.
    std::uint32_t columns, rows, levels;

    /// The level at which a search starts, by the square root of the height above `lowest`, times `guessScale`.
    const std::uint16_t* guesses;
    float lowest, guessScale;
};

/// `places` are columns, rows and heights. No result depends on the other places, down to its last bit.
void sample(const Moment& moment, const std::array<const float*, 3>& places, const std::array<float*, 3>& winds,
            std::size_t count);

} // namespace osgParticleLesson::windLanes
