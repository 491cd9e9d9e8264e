#pragma once

#include "gl/Gl.h"

/// The OpenGL 4.3 constants and entry points that OpenSceneGraph lacks.
namespace osgParticleLesson::gl {

inline constexpr GLenum computeShader = 0x91B9;
inline constexpr GLenum storageBuffer = 0x90D2;
inline constexpr GLenum dispatchBuffer = 0x90EE;
inline constexpr GLenum drawCommandBuffer = 0x8F3F;
inline constexpr GLenum copySource = 0x8F36;
inline constexpr GLenum copyTarget = 0x8F37;
inline constexpr GLenum streamRead = 0x88E1;

/// The barrier bits for texture fetches, images, commands, buffer updates and storage buffers.
inline constexpr GLbitfield afterDispatch = 0x0008 | 0x0020 | 0x0040 | 0x0200 | 0x2000;

inline bool hasCompute(const osg::State& state) { return state.get<osg::GLExtensions>()->glVersion > 4.29F; }

/// The entry points that osg::GLExtensions lacks. Call get() with a context current. Only copyBuffer() is in OpenGL
/// 3.3.
struct ComputeApi {
    static const ComputeApi& get() {
        static const ComputeApi api = [] {
            ComputeApi found;
            osg::setGLExtensionFuncPtr(found.dispatchIndirect, "glDispatchComputeIndirect");
            osg::setGLExtensionFuncPtr(found.drawArraysIndirect, "glDrawArraysIndirect");
            osg::setGLExtensionFuncPtr(found.drawElementsIndirect, "glMultiDrawElementsIndirect");
            osg::setGLExtensionFuncPtr(found.copyBuffer, "glCopyBufferSubData");
            return found;
        }();
        return api;
    }

    void(GL_APIENTRY* dispatchIndirect)(std::ptrdiff_t) = nullptr;
    void(GL_APIENTRY* drawArraysIndirect)(GLenum, std::ptrdiff_t) = nullptr;
    void(GL_APIENTRY* drawElementsIndirect)(GLenum, GLenum, std::ptrdiff_t, GLsizei, GLsizei) = nullptr;
    void(GL_APIENTRY* copyBuffer)(GLenum, GLenum, std::ptrdiff_t, std::ptrdiff_t, std::ptrdiff_t) = nullptr;
};

/// The most quads in one draw, which keeps their index buffer within 24 MB.
inline constexpr std::size_t mostQuadsPerDraw = std::size_t{1} << 20U;

/// Indirect draw commands that the GPU has written, each of five words.
struct Commands {
    GLuint buffer = 0; ///< It is 0 if there are no commands.
    std::ptrdiff_t offset = 0;
    GLsizei count = 0;
};

} // namespace osgParticleLesson::gl
