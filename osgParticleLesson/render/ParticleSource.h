#pragma once

#include "cpu/Selection.h"
#include "gl/Compute.h"
#include "gl/StreamBuffer.h"
#include "render/View.h"

namespace osgParticleLesson {

struct Material;

/// What a view draws of one emitter of one instance.
struct Shown {
    Particles particles; ///< It is empty on the GPU, whose shaders thin all the particles.
    Detail detail;
    bool isSummed = false; ///< Whether they are too small together to be drawn as more than one point.
};

/// Particles that a shader can fetch, and that are drawn with one call.
struct Run {
    GLuint texture = 0;

    /// The texel of the first particle. If they are sorted it is the word where their order starts, and for the GPU's
    /// slots the slot where their ring starts.
    GLint first = 0;
    std::size_t count = 0;
    GLint oldest =
        0; ///< The place of the oldest particle in that ring; or for arrays in a pass, their table's first texel.
    GLint planeStride = 1; ///< The distance between consecutive texels of one particle of an array.

    /// For the GPU's slots: the first texel of the slots or of their order, and their member of the batch, or -1 with
    /// an order.
    osg::Vec2i slots{};
    gl::Commands commands{}; ///< If there are any, `count` is only the most that they draw.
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

    /// Whether its particles are in the frame's blocks, so that a ParticlePass can sort.
    virtual bool isOnCpu() const = 0;

    virtual Storage storageOf(const CompiledEffect& compiled, std::size_t emitter) const = 0;

    /// The name that arrayParticle.glsl tests, to find a particle from its number.
    virtual const char* shaderDefine() const = 0;

    /// Puts arrays where their shader fetches them, and appends a run for each draw call. `shown` is of the first
    /// member. `uploaded` is what an earlier call for this frame and view left there, or empty.
    virtual void gather(osg::State& state, const View& view, const Material& material, const Shown& shown,
                        StreamBuffer::Range& uploaded, std::vector<Run>& runs) const = 0;
};

} // namespace osgParticleLesson
