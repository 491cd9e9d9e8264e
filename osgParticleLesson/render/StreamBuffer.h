#pragma once

#include "gl/ContextObjects.h"
#include "gl/Gl.h"

namespace osgParticleLesson {

/// The GL objects through which all particles of one graphics context are drawn: a ring of texels that shaders
/// fetch from, and the indices of quads. They go when the context does, so nodes own no GL object.
class StreamBuffer : public gl::ContextObjects {
public:
    /// Binds the objects, and puts the host's bindings back when it ends.
    class Binding {
    public:
        explicit Binding(osg::State& state);
        Binding(const Binding&) = delete;
        Binding& operator=(const Binding&) = delete;
        ~Binding();

        /// The most texels that the driver allows in one draw.
        std::size_t mostTexels() const { return _stream._mostTexels; }

        /// Room for `texels`, four words each, to be written and not read; or null. `first` is where they start.
        float* map(std::size_t texels, GLint& first);
        void unmap();

        /// In place of the ring.
        static void fetchFrom(const gl::Texels& texels);

        void drawQuads(std::size_t count);

    private:
        osg::State& _state;
        StreamBuffer& _stream;
        GLint _hostVertexArray = 0;
        GLint _hostTexture = 0;
        GLint _hostBuffer = 0;
        unsigned int _hostUnit;
    };

    /// For osg::State::get().
    explicit StreamBuffer(unsigned int contextID);

    void release(bool contextIsCurrent) override;

private:
    void create(const osg::GLExtensions& api);

    unsigned int _contextID;
    const osg::GLExtensions* _api = nullptr;
    GLuint _vertexArray = 0;
    GLuint _texture = 0;
    GLuint _texels = 0;
    GLuint _indices = 0;
    std::size_t _mostTexels = 0;
    std::size_t _capacity = 0; ///< Texels.
    std::size_t _used = 0;
    std::size_t _quads = 0;
};

} // namespace osgParticleLesson
