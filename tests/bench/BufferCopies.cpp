#include "bench/BufferCopies.h"

#include "bench/Timing.h"
#include "counters/GlCalls.h"

#include <osg/GL>

#include <atomic>

namespace bench {
namespace {

std::atomic<double> copyTime{0.0};

/// Stands in for the GL function that has those arguments.
template <typename... Arguments> struct TimedCopy {
    static void replace(const char* name) {
        real = reinterpret_cast<decltype(real)>(glCalls::redirect(name, reinterpret_cast<void*>(call)));
    }

    static void call(Arguments... arguments) {
        glFinish();
        const double start = milliseconds();
        real(arguments...);
        glFinish();
        copyTime = copyTime + (milliseconds() - start);
    }

    static inline void (*real)(Arguments...) = nullptr;
};

} // namespace

double timeOfBufferCopies() {
    [[maybe_unused]] static const bool areReplaced = [] {
        TimedCopy<GLenum, GLint, GLint, GLint, GLint, GLint, GLsizei, GLsizei>::replace("glCopyTexSubImage2D");
        TimedCopy<GLint, GLint, GLint, GLint, GLint, GLint, GLint, GLint, GLbitfield, GLenum>::replace(
            "glBlitFramebuffer");
        return true;
    }();
    return copyTime;
}

} // namespace bench
