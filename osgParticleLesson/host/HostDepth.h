#pragma once

#include <osg/Depth>
#include <osg/State>

#include <optional>

namespace osgParticleLesson::host {

/// A logarithmic depth buffer, which holds log(1 + scale * w) / log(1 + scale * farthest), where w is view depth.
struct DepthCurve {
    double scale = 0.0;    ///< Per metre; 0 for the projection's ordinary depth.
    double farthest = 0.0; ///< Metres; 0 for the projection's far plane.
    bool isPerFragment = false;
};

/// How the host stores and tests depth.
struct Depth {
    Depth(osg::State& state, const osg::Matrixd& projection, std::optional<bool> statedReversed,
          std::optional<bool> statedZeroToOne);

    /// Whether the particles' default depth state (LEQUAL, the full range, writes allowed) needs no override.
    bool isOrdinary() const { return function == GL_LEQUAL && rangeStart == 0.0 && rangeEnd == 1.0 && mayWrite; }

    GLenum function = GL_LEQUAL; ///< The depth test that particles must use.
    bool mayWrite = true;
    bool reversed = false;   ///< Reversed Z: the nearer of two stored depths is the greater.
    bool zeroToOne = false;  ///< Whether clip space's depth starts at 0, and not at -1.
    bool upsideDown = false; ///< Whether clip space's Y runs down the window.
    double rangeStart = 0.0; ///< The arguments of glDepthRange().
    double rangeEnd = 1.0;
    DepthCurve curve; ///< Its `farthest` is resolved to metres wherever there is a curve.
};

/// Whether the attribute's depth function implies reversed Z, or nothing if it implies neither direction.
std::optional<bool> isReversed(const osg::Depth& depth);

} // namespace osgParticleLesson::host
