#pragma once

#include "gl/Compute.h"
#include "gl/ContextObjects.h"
#include "gl/Gl.h"

#include <cstdint>
#include <functional>
#include <optional>

namespace osgParticleLesson {

/// The GL objects through which all particles of one graphics context are drawn: blocks of texels that shaders fetch
/// from, and the index buffer for quads. They live as long as the context, so nodes own no GL object.
///
/// A block is filled from its start, and reused only once a fence shows that the GPU has finished with it. So writing
/// stalls only if the GPU is many blocks behind, and never touches fresh memory, whose page faults cost more than the
/// copy. Blocks are persistently mapped where the driver allows. NVIDIA's keeps such buffers in system memory, where
/// each fetch would cross the bus, so there each range is copied once to an unmapped buffer.
/// OSGPARTICLELESSON_STREAM_COPY, as 1 or 0, overrides that.
class StreamBuffer : public gl::ContextObjects {
public:
    /// Some texels of one block.
    struct Range {
        float* data = nullptr; ///< Write-only. Any thread may write it until unmap().
        GLint first = 0;       ///< The first texel's place in the block.
        std::size_t block = 0;
        std::uint64_t filling = 0; ///< The block's generation, which changes at each reuse. It is 0 for no range.
    };

    /// Binds our vertex array, and puts the host's back when it ends. It queries no GL state, and relies on what
    /// osg::State knows.
    class Binding {
    public:
        explicit Binding(osg::State& state);
        Binding(const Binding&) = delete;
        Binding& operator=(const Binding&) = delete;
        ~Binding();

        /// Draws `count` quads; quad n has vertex ids 4n to 4n + 3. With indirect `commands`, their buffer must be
        /// bound, and `count` is an upper bound on what they draw.
        void drawQuads(std::size_t count, const gl::Commands& commands = {});

    private:
        osg::State& _state;
        StreamBuffer& _stream;
    };

    explicit StreamBuffer(osg::State& state);

    /// Returns the buffer of the current context.
    static StreamBuffer& of(osg::State& state) { return gl::objectsOf<StreamBuffer>(state); }

    /// The most texels that one range may have.
    std::size_t mostTexels() const { return _mostTexels; }

    /// Maps that many texels, of four words each, for writing. `data` is null if the driver is out of memory. With
    /// `mayReplace`, a block that is too small may be destroyed to make way for a new one.
    Range map(std::size_t texels, bool mayReplace = true);

    /// It does nothing unless a range is mapped.
    void unmap();

    /// Whether the range still has what was written to it.
    bool holds(const Range& range) const {
        return range.filling != 0 && range.block < _blocks.size() && _blocks[range.block].filling == range.filling;
    }

    /// Marks a range as read by the coming draw, and returns its block's texture. holds() must be true for the range.
    GLuint use(const Range& range);

    struct Shared {
        GLuint texture = 0;
        GLint first = 0; ///< The first texel.
    };

    /// Uploads data that several draws read, unless the upload with the same `serial` is still in the buffer. A serial
    /// of 0 is never cached. Throws std::bad_alloc.
    Shared share(std::uint64_t serial, const void* data, std::size_t texels);

    /// The same, for data that `write` puts into the mapped range.
    Shared share(std::uint64_t serial, std::size_t texels, const std::function<void(void*)>& write);

    /// A serial that no other data has, HeightMaps included.
    static std::uint64_t makeSerial();

    void collect(const osg::GLExtensions& api) override;
    void destroy(const osg::GLExtensions& api, bool isOwnContext) override;

private:
    struct Block {
        gl::Texels objects;       ///< The names are 0 for an unused entry.
        std::size_t capacity = 0; ///< Texels.
        std::size_t used = 0;
        GLuint staging = 0; ///< The buffer that is mapped, if ranges are copied.
        float* mapped = nullptr;
        gl::Fence fence = nullptr;
        bool isAheadOfFence = false; ///< Whether it has been drawn from since its fence was set.
        std::uint64_t filling = 0;
        unsigned int idleFrames = 0; ///< Since it was last drawn from.
    };

    bool isFree(Block& block, GLuint64 nanoseconds);
    std::optional<std::size_t> findBlock(std::size_t texels, bool mayReplace);
    bool createBlock(Block& block, std::size_t capacity);
    static void destroyBlock(const osg::GLExtensions& api, Block& block);

    const osg::GLExtensions* _api; ///< It is destroyed with the state, so collect() and destroy() must not use it.
    bool _staysMapped = false;
    bool _copiesRanges = false;
    std::optional<std::size_t> _firstMapped; ///< In the current block, from map() until unmap().
    std::size_t _mostTexels = 0;
    gl::VertexArray _vertexArray;

    /// A vertex array that the host keeps bound without OSG's knowledge, as in a core profile.
    GLuint _hostVertexArray = 0;

    GLuint _indices = 0;
    std::size_t _quads = 0; ///< The number of quads that the indices cover.
    std::vector<Block> _blocks;
    std::optional<std::size_t> _current; ///< The block that is being filled.
    std::uint64_t _fillings = 0;
    std::vector<std::pair<std::uint64_t, Range>> _shared;
};

} // namespace osgParticleLesson
