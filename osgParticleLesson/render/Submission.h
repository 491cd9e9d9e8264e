#pragma once

#include "render/BorrowedUnits.h"
#include "render/HostState.h"
#include "render/ParticleSource.h"
#include "render/SpriteStyle.h"
#include "render/StreamBuffer.h"
#include "render/Uniforms.h"

namespace osgParticleLesson {

/// What every draw call of particles has: the host's conventions as uniforms and depth settings, the particles, and the
/// computed sprites. The program must be in use. When it ends, the host has its bindings back.
class Submission {
public:
    Submission(osg::RenderInfo& renderInfo, const host::Description& host, const SpriteStyle& style, const Run& run);

    BorrowedUnits units;
    const Uniforms uniforms;
    StreamBuffer::Binding binding;

private:
    void setView(const osg::State& state, const host::Description& host) const;
    void setSceneDepth(osg::RenderInfo& renderInfo, const host::Description& host);
};

} // namespace osgParticleLesson
