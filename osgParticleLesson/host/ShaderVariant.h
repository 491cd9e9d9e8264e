#pragma once

#include <array>
#include <string_view>

namespace osgParticleLesson {

/// The shader permutation that a host's state needs. Features that the host does not use are compiled out.
struct ShaderVariant {
    /// The shaders know each by a #define.
    enum Feature : unsigned int {
        LogarithmicDepth = 1U << 0U,
        FragmentDepth = 1U << 1U,
        ClipPlanes = 1U << 2U,
        LinearColor = 1U << 3U,
        Panorama = 1U << 4U,
        DepthOnly = 1U << 5U,
        Thermal = 1U << 6U,
        Scenery = 1U << 7U,
        Ranged = 1U << 8U,
        ShadowMaps = 1U << 9U,
        Atmosphere = 1U << 10U,   ///< osgEarth's haze.
        Multisampled = 1U << 11U, ///< The depth test has several samples in a pixel, and a depth texture only one.
        ShadowLayers = 1U << 12U, ///< osgEarth's shadow maps.
    };

    static constexpr unsigned int featureCount = 13;

    bool hasHook() const { return !hooks[0].empty() || !hooks[1].empty() || !hooks[2].empty(); }

    unsigned int features = 0;
    std::array<std::string_view, 3> hooks; ///< As host::hookTexts hold them.
};

/// Whether a hook may read a particle's velocity, which sprite records have only on request.
inline bool mayReadVelocity(std::string_view hook) { return hook.find("velocity") != std::string_view::npos; }

} // namespace osgParticleLesson
