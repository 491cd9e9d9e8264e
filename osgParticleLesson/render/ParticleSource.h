#pragma once

#include "render/Slice.h"
#include "render/StreamBuffer.h"
#include "render/View.h"

namespace osgParticleLesson {

struct Material;

/// Particles that a shader can fetch from the buffer texture that is bound.
struct Run {
    /// The texel of the first, or of their order if they are sorted. For slots it is the slot where their ring starts.
    GLint first = 0;
    std::size_t count = 0;
    GLint oldest = 0; ///< The place of the oldest particle in that ring.
};

/// How the particles of one back end reach a shader. It holds no state.
class ParticleSource {
public:
    /// How the shader finds one emitter's particles.
    struct Storage {
        std::vector<int> columns; ///< In the order in which the shader is given them.
        bool isBounded = true;    ///< Whether the back end's bound is sure to hold them.
    };

    static const ParticleSource& cpu();
    static const ParticleSource& gpu();

    virtual ~ParticleSource() = default;

    virtual bool canSort() const = 0;
    virtual Storage storageOf(const CompiledEffect& compiled, std::size_t emitter) const = 0;

    /// The name that particleVertex.glsl tests, to find a particle from its number.
    virtual const char* shaderDefine() const = 0;

    /// Brings the context up to the frame, however often it is asked. False if there is nothing to draw there.
    virtual bool prepare(osg::State& state, const std::shared_ptr<const CompiledEffect>& compiled,
                         const Frame& frame) const = 0;

    /// Puts a batch's particles where its shader fetches them, in the order in which they are to be drawn.
    virtual Run gather(osg::State& state, StreamBuffer::Binding& stream,
                       const std::shared_ptr<const CompiledEffect>& compiled, const Frame& frame,
                       const Material& material, const View& view, const Slice& slice) const = 0;
};

} // namespace osgParticleLesson
