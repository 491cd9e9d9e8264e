#include "gl/StreamBuffer.h"

#include "base/Counters.h"
#include "gl/Gl.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <utility>

namespace osgParticleLesson {
namespace {

constexpr GLbitfield mapForWriting = 0x0002;
constexpr GLbitfield mapWithoutWaiting = 0x0004 | 0x0020;
constexpr GLbitfield mapPersistently = 0x0040 | 0x0080;

constexpr std::size_t smallestBlock = 65536;

/// Once this many blocks are large enough but still in use, map() waits for the oldest instead of making another. It
/// does not wait for one of the frames that a driver keeps in flight, unless there are `mostBlocks`.
constexpr std::size_t mostBusyBlocks = 16;
constexpr unsigned int framesInFlight = 3;
constexpr std::size_t mostBlocks = 1024;

constexpr unsigned int framesToKeepIdleBlock = 600;

} // namespace

StreamBuffer::StreamBuffer(osg::State& state) : _api(state.get<osg::GLExtensions>()) {
    // A texel's index times four must fit in a shader's int.
    constexpr std::size_t mostAddressable = std::size_t{1} << 28U;
    _vertexArray.create(*_api);
    _api->glGenBuffers(1, &_indices);
    _staysMapped = _api->glBufferStorage && osg::isGLExtensionSupported(state.getContextID(), "GL_ARB_buffer_storage");
    const char* const copies = std::getenv("OSGPARTICLELESSON_STREAM_COPY");
    const std::string_view vendor = reinterpret_cast<const char*>(glGetString(GL_VENDOR));
    _copiesRanges = _staysMapped && (copies ? *copies == '1' : vendor.find("NVIDIA") != std::string_view::npos);
    _mostTexels = std::min(static_cast<std::size_t>(gl::integer(gl::mostTextureBufferTexels)), mostAddressable);
    _hostVertexArray = state.getCurrentVertexArrayObject() == 0 ? gl::integer(gl::vertexArrayBinding) : 0;
}

bool StreamBuffer::createBlock(Block& block, std::size_t capacity) {
    const auto bytes = static_cast<std::ptrdiff_t>(capacity * gl::texelBytes);
    _api->glGenBuffers(1, &block.objects.buffer);
    _api->glBindBuffer(gl::textureBuffer, block.objects.buffer);
    if (_copiesRanges) {
        _api->glBufferStorage(gl::textureBuffer, bytes, nullptr, 0);
        _api->glGenBuffers(1, &block.staging);
        _api->glBindBuffer(gl::textureBuffer, block.staging);
    }
    if (_staysMapped) {
        _api->glBufferStorage(gl::textureBuffer, bytes, nullptr, mapForWriting | mapPersistently);
        block.mapped =
            static_cast<float*>(_api->glMapBufferRange(gl::textureBuffer, 0, bytes, mapForWriting | mapPersistently));
    } else {
        _api->glBufferData(gl::textureBuffer, bytes, nullptr, GL_STREAM_DRAW_ARB);
    }
    _api->glBindBuffer(gl::textureBuffer, 0);
    block.capacity = capacity;
    glGenTextures(1, &block.objects.texture);

    // A draw that is being set up may have bound its particles to any unit.
    const GLint bound = gl::integer(gl::textureBufferTextureBinding);
    glBindTexture(gl::textureBuffer, block.objects.texture);
    _api->glTexBuffer(gl::textureBuffer, gl::fourUints, block.objects.buffer);
    glBindTexture(gl::textureBuffer, bound);
    return block.mapped || !_staysMapped;
}

void StreamBuffer::destroyBlock(const osg::GLExtensions& api, Block& block) {
    if (block.fence) api.glDeleteSync(block.fence);
    if (block.capacity > 0) block.objects.destroy(api);
    if (block.staging != 0) api.glDeleteBuffers(1, &block.staging);
    block = {};
}

/// Whether the GPU has finished with the block, after waiting `nanoseconds` at most.
bool StreamBuffer::isFree(Block& block, GLuint64 nanoseconds) {
    if (!block.fence) return true;
    if (_api->glClientWaitSync(block.fence, nanoseconds > 0 ? gl::flushCommands : 0, nanoseconds) == gl::timeoutExpired)
        return false;
    _api->glDeleteSync(std::exchange(block.fence, nullptr));
    return true;
}

std::optional<std::size_t> StreamBuffer::findBlock(std::size_t texels, bool mayReplace) {
    std::size_t busy = 0;
    std::size_t oldestBusy = 0;
    std::optional<std::size_t> free;
    for (std::size_t index = 0; index < _blocks.size(); ++index) {
        Block& block = _blocks[index];
        if (block.capacity < texels) continue;

        // A block that was just drawn from is not polled, so that the number of blocks does not depend on a race.
        if (!block.isAheadOfFence && !free && isFree(block, 0)) free = index;
        if (busy++ == 0 || block.filling < _blocks[oldestBusy].filling) oldestBusy = index;
    }
    for (Block& block : _blocks) {
        if (!std::exchange(block.isAheadOfFence, false)) continue;
        if (block.fence) _api->glDeleteSync(block.fence);
        block.fence = _api->glFenceSync(gl::commandsComplete, 0);
    }
    if (free) return free;
    constexpr GLuint64 oneSecond = 1000000000;
    if (busy >= mostBusyBlocks && (_blocks[oldestBusy].idleFrames >= framesInFlight || busy >= mostBlocks) &&
        isFree(_blocks[oldestBusy], oneSecond))
        return oldestBusy;

    // The new block replaces one that is too small, so that a growing effect does not accumulate blocks.
    auto place = std::find_if(_blocks.begin(), _blocks.end(),
                              [&](const Block& block) { return block.capacity < (mayReplace ? texels : 1); });
    if (place == _blocks.end()) place = _blocks.emplace(place);
    destroyBlock(*_api, *place);
    if (createBlock(*place, std::min(std::max(texels + texels / 2, smallestBlock), _mostTexels)))
        return place - _blocks.begin();
    destroyBlock(*_api, *place);
    return std::nullopt;
}

StreamBuffer::Range StreamBuffer::map(std::size_t texels, bool mayReplace) {
    // Each range starts on a cache line.
    texels = (texels + 3) / 4 * 4;
    if (!_current || _blocks[*_current].used + texels > _blocks[*_current].capacity) {
        _current = findBlock(texels, mayReplace);
        if (!_current) return {};
        _blocks[*_current].used = 0;
        _blocks[*_current].filling = ++_fillings;
    }
    Block& block = _blocks[*_current];
    counters::add(counters::bytesUploaded, texels * gl::texelBytes);
    const std::size_t first = std::exchange(block.used, block.used + texels);
    Range range{nullptr, static_cast<GLint>(first), *_current, block.filling};
    _firstMapped = first;
    if (_staysMapped) {
        range.data = block.mapped + 4 * first;
        return range;
    }
    _api->glBindBuffer(gl::textureBuffer, block.objects.buffer);
    range.data = static_cast<float*>(_api->glMapBufferRange(
        gl::textureBuffer, static_cast<std::ptrdiff_t>(first * gl::texelBytes),
        static_cast<std::ptrdiff_t>(texels * gl::texelBytes), mapForWriting | mapWithoutWaiting));
    if (!range.data) _firstMapped.reset();
    return range.data ? range : Range();
}

void StreamBuffer::unmap() {
    const std::optional<std::size_t> first = std::exchange(_firstMapped, std::nullopt);
    if (!first || (_staysMapped && !_copiesRanges)) return;
    if (_copiesRanges) {
        const Block& block = _blocks[*_current];
        const auto bytes = [](std::size_t texels) { return static_cast<std::ptrdiff_t>(texels * gl::texelBytes); };
        _api->glBindBuffer(gl::copySource, block.staging);
        _api->glBindBuffer(gl::textureBuffer, block.objects.buffer);
        gl::ComputeApi::get().copyBuffer(gl::copySource, gl::textureBuffer, bytes(*first), bytes(*first),
                                         bytes(block.used - *first));
    } else {
        _api->glUnmapBuffer(gl::textureBuffer);
    }
    _api->glBindBuffer(gl::textureBuffer, 0);
}

GLuint StreamBuffer::use(const Range& range) {
    Block& block = _blocks[range.block];
    block.isAheadOfFence = true;
    block.idleFrames = 0;
    return block.objects.texture;
}

StreamBuffer::Shared StreamBuffer::share(std::uint64_t serial, const void* data, std::size_t texels) {
    return share(serial, texels, [=](void* target) { std::memcpy(target, data, 4 * sizeof(float) * texels); });
}

StreamBuffer::Shared StreamBuffer::share(std::uint64_t serial, std::size_t texels,
                                         const std::function<void(void*)>& write) {
    for (const auto& [known, range] : _shared)
        if (known == serial && holds(range)) return {use(range), range.first};

    // Starting a block fences the others, but the draw that is being set up has yet to read them. So their
    // `isAheadOfFence` flags are saved and restored.
    thread_local std::vector<bool> wasAhead;
    wasAhead.clear();
    for (const Block& block : _blocks) wasAhead.push_back(block.isAheadOfFence);
    const Range range = map(texels, false);
    for (std::size_t index = 0; index < wasAhead.size(); ++index) _blocks[index].isAheadOfFence = wasAhead[index];
    if (!range.data) throw std::bad_alloc();
    write(range.data);
    unmap();
    if (serial != 0) _shared.emplace_back(serial, range);
    return {use(range), range.first};
}

std::uint64_t StreamBuffer::makeSerial() {
    static std::atomic<std::uint64_t> last{~std::uint64_t{0}};
    return last--;
}

void StreamBuffer::collect(const osg::GLExtensions& api) {
    // Each frame starts a new block, so the few blocks that rotate are all allocated within the first frames.
    _current.reset();
    _shared.clear();
    for (Block& block : _blocks)
        if (++block.idleFrames > framesToKeepIdleBlock && block.capacity > smallestBlock) destroyBlock(api, block);
}

void StreamBuffer::destroy(const osg::GLExtensions& api, bool isOwnContext) {
    for (Block& block : _blocks) destroyBlock(api, block);
    api.glDeleteBuffers(1, &_indices);
    _vertexArray.destroy(api, isOwnContext);
}

StreamBuffer::Binding::Binding(osg::State& state) : _state(state), _stream(of(state)) {
    _stream._api->glBindVertexArray(_stream._vertexArray.name);
}

StreamBuffer::Binding::~Binding() {
    const GLuint known = _state.getCurrentVertexArrayObject();
    _stream._api->glBindVertexArray(known != 0 ? known : _stream._hostVertexArray);
}

void StreamBuffer::Binding::drawQuads(std::size_t count, const gl::Commands& commands) {
    constexpr std::array<GLuint, 6> corners{0, 1, 2, 2, 1, 3};
    constexpr std::size_t mostPerCall = gl::mostQuadsPerDraw;
    if (std::min(count, mostPerCall) > _stream._quads) {
        const std::size_t quads = std::min(count + count / 2, mostPerCall);
        std::vector<GLuint> indices;
        indices.reserve(quads * corners.size());
        for (GLuint quad = 0; quad < quads; ++quad)
            for (const GLuint corner : corners) indices.push_back(4 * quad + corner);
        _stream._quads = quads;
        _stream._api->glBindBuffer(GL_ELEMENT_ARRAY_BUFFER_ARB, _stream._indices);
        _stream._api->glBufferData(GL_ELEMENT_ARRAY_BUFFER_ARB,
                                   static_cast<std::ptrdiff_t>(indices.size() * sizeof(GLuint)), indices.data(),
                                   GL_STATIC_DRAW_ARB);
    }
    if (commands.buffer != 0)
        return gl::ComputeApi::get().drawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, commands.offset,
                                                          commands.count, 0);
    const auto indicesFrom = [&](std::size_t first) {
        return static_cast<GLsizei>(std::min(count - first, mostPerCall) * corners.size());
    };
    glDrawElements(GL_TRIANGLES, indicesFrom(0), GL_UNSIGNED_INT, nullptr);
    for (std::size_t first = mostPerCall; first < std::min<std::size_t>(count, std::numeric_limits<GLint>::max() / 4);
         first += mostPerCall)
        _stream._api->glDrawElementsBaseVertex(GL_TRIANGLES, indicesFrom(first), GL_UNSIGNED_INT, nullptr,
                                               static_cast<GLint>(4 * first));
}

} // namespace osgParticleLesson
