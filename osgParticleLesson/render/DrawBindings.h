#pragma once

#include "gl/StreamBuffer.h"
#include "gl/Uniforms.h"
#include "host/BorrowedUnits.h"
#include "host/HostState.h"
#include "render/DrawOptions.h"
#include "render/ParticleSource.h"
#include "render/Screen.h"
#include "render/SpriteStyle.h"
#include "render/View.h"

namespace osgParticleLesson {

/// Sets the uniforms that tell the program in use about the host's view, depth, fog and light.
void setHostUniforms(const Uniforms& uniforms, const host::Description& host, const osg::Vec4d& window);

/// What every draw call of particles has: the host's conventions as uniforms and depth settings, the particles, and the
/// computed sprites. The program must be in use. When it ends, the host has its bindings back.
class DrawBindings {
public:
    DrawBindings(osg::RenderInfo& renderInfo, const host::Description& host, const SpriteStyle& style, const Run& run,
                 const DrawOptions& options);

    /// Samplers that are left over share the last image.
    void setImages(Span<const osg::Texture* const> images, std::size_t samplers);

    /// Binds the view's height map of the scenery, which weather reads. The view must have one.
    void setScenery(osg::State& state, const View& view, const Look& look);

    /// Binds a copy of the colour buffer, which haze reads. Returns false if there can be none.
    bool setSceneColor(osg::RenderInfo& renderInfo, float distortion);

    /// Draws one quad that can reach no pixel. Samplers that are not set yet get the particles, or an empty unit.
    void drawNothing();

    BorrowedUnits units;
    const Uniforms uniforms;
    StreamBuffer::Binding binding;
    GLint unitOfParticles = 0;
    bool hasSceneDepth = false;

private:
    void setSceneDepth(osg::RenderInfo& renderInfo, const host::Description& host, const DrawOptions& options);
};

} // namespace osgParticleLesson
