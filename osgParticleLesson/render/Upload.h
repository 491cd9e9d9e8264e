#pragma once

#include "render/Material.h"
#include "render/Slice.h"
#include "render/Stream.h"
#include "render/View.h"

namespace osgParticleLesson {

/// Particles that a shader can fetch.
struct Run {
    /// The texel of the first, or of their order if they are sorted; of slots, where their ring starts.
    GLint first = 0;
    std::size_t count = 0;
    GLint oldest = 0; ///< In that ring.
};

/// Puts the batch's particles into the stream, and sorts them if its material says so.
Run upload(Stream::Binding& stream, const Program& program, const Frame& frame, const Material& material,
           const View& view, const Slice& slice);

} // namespace osgParticleLesson
