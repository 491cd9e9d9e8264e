#pragma once

#include "render/DrawOptions.h"
#include "render/Footprint.h"

#include <osg/RenderInfo>

namespace osgParticleLesson {

/// While it lives, draws go to a frame buffer of lower resolution that has the scene's depth. When it ends, that is
/// blended into the host's, and each pixel takes the texels whose depths are like its own, so edges get no halo.
class Reduction {
public:
    /// Links its programs.
    static void prepare(osg::State& state, const ShaderVariant& host);

    /// Whether the large sprites cost more than the two passes over the screen would.
    static bool pays(const osg::State& state, const Footprint& footprint);

    /// Particles' state must be applied. It does nothing if that would not pay, or the host's buffers do not allow it.
    Reduction(osg::RenderInfo& renderInfo, const Footprint& footprint, int divisor);
    Reduction(const Reduction&) = delete;
    Reduction& operator=(const Reduction&) = delete;
    ~Reduction();

    /// Returns null if draws still go to the host's frame buffer.
    const ReducedTarget* target() const { return _target ? &*_target : nullptr; }

private:
    /// Runs a shader of reduction.glsl over the viewport.
    void runPass(bool blendsIn) const;

    osg::RenderInfo& _renderInfo;
    std::optional<ReducedTarget> _target;
    GLuint _color = 0;
    GLuint _hostFrameBuffer = 0;
};

} // namespace osgParticleLesson
