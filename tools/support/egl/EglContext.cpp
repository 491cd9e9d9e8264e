#include "support/OffscreenContext.h"

#include "support/FixedFunction.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>
#include <sstream>

namespace particleTools {
namespace {

/// Tries the hardware devices first, and then Mesa's platform that needs neither a device nor a display.
EGLDisplay openDisplay() {
    std::vector<std::pair<EGLenum, void*>> candidates;
    std::array<EGLDeviceEXT, 8> devices{};
    EGLint count = 0;
    const auto queryDevices = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
    if (queryDevices && queryDevices(devices.size(), devices.data(), &count))
        for (EGLint index = 0; index < count; ++index)
            candidates.emplace_back(EGL_PLATFORM_DEVICE_EXT, devices.at(index));
    candidates.emplace_back(EGL_PLATFORM_SURFACELESS_MESA, nullptr);
    for (const auto& [platform, device] : candidates) {
        EGLDisplay display = eglGetPlatformDisplay(platform, device, nullptr);
        if (display != EGL_NO_DISPLAY && eglInitialize(display, nullptr, nullptr)) return display;
    }
    return EGL_NO_DISPLAY;
}

class EglContext : public osg::GraphicsContext {
public:
    EglContext(int width, int height, Profile profile, EglContext* shared) {
        _traits = new Traits;
        _traits->width = width;
        _traits->height = height;
        _traits->alpha = 8;
        _traits->pbuffer = true;
        setState(new osg::State);
        getState()->setGraphicsContext(this);
        _traits->sharedContext = shared;
        getState()->setContextID(shared ? shared->getState()->getContextID() : createNewContextID());
        if (shared) incrementContextIDUsageCount(getState()->getContextID());
        adaptToProfile(*getState(), profile);

        static EGLDisplay display = openDisplay();
        _display = display;
        const std::array<EGLint, 15> wanted{EGL_SURFACE_TYPE,
                                            EGL_PBUFFER_BIT,
                                            EGL_RENDERABLE_TYPE,
                                            EGL_OPENGL_BIT,
                                            EGL_RED_SIZE,
                                            8,
                                            EGL_GREEN_SIZE,
                                            8,
                                            EGL_BLUE_SIZE,
                                            8,
                                            EGL_ALPHA_SIZE,
                                            8,
                                            EGL_DEPTH_SIZE,
                                            24,
                                            EGL_NONE};
        EGLConfig config = nullptr;
        EGLint found = 0;
        if (_display == EGL_NO_DISPLAY || !eglBindAPI(EGL_OPENGL_API) ||
            !eglChooseConfig(_display, wanted.data(), &config, 1, &found) || found == 0)
            return;
        const std::array<EGLint, 5> size{EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
        _surface = eglCreatePbufferSurface(_display, config, size.data());
        const EGLint mask = profile == Profile::Core || isOsgCore ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                                                                  : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT;
        // NVIDIA's driver gives no more than the version that is asked for, and compute shaders need 4.3.
        for (const EGLint major : {4, 3}) {
            const std::array<EGLint, 7> version{EGL_CONTEXT_MAJOR_VERSION,
                                                major,
                                                EGL_CONTEXT_MINOR_VERSION,
                                                3,
                                                EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                                mask,
                                                EGL_NONE};
            if (_surface != EGL_NO_SURFACE && _context == EGL_NO_CONTEXT)
                _context =
                    eglCreateContext(_display, config, shared ? shared->_context : EGL_NO_CONTEXT, version.data());
        }
    }

    bool valid() const override { return _context != EGL_NO_CONTEXT; }
    bool realizeImplementation() override { return EglContext::valid(); }
    bool isRealizedImplementation() const override { return EglContext::valid(); }
    bool makeCurrentImplementation() override {
        return eglBindAPI(EGL_OPENGL_API) && eglMakeCurrent(_display, _surface, _surface, _context);
    }
    bool makeContextCurrentImplementation(GraphicsContext* /*readContext*/) override {
        return makeCurrentImplementation();
    }
    bool releaseContextImplementation() override {
        return eglMakeCurrent(_display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    void bindPBufferToTextureImplementation(GLenum /*buffer*/) override {}
    void swapBuffersImplementation() override { glFinish(); }

    void closeImplementation() override {
        if (_context != EGL_NO_CONTEXT) eglDestroyContext(_display, _context);
        if (_surface != EGL_NO_SURFACE) eglDestroySurface(_display, _surface);
        _context = EGL_NO_CONTEXT;
        _surface = EGL_NO_SURFACE;
    }

protected:
    ~EglContext() override { close(true); }

private:
    EGLDisplay _display = EGL_NO_DISPLAY;
    EGLSurface _surface = EGL_NO_SURFACE;
    EGLContext _context = EGL_NO_CONTEXT;
};

} // namespace

osg::ref_ptr<osg::GraphicsContext> createOffscreenContext(int width, int height, Profile profile, std::string& error,
                                                          osg::GraphicsContext* shared) {
    const osg::ref_ptr context = new EglContext(width, height, profile, dynamic_cast<EglContext*>(shared));
    if (context->valid()) return context;
    std::ostringstream message;
    message << "EGL gives no OpenGL 3.3 context of " << width << "x" << height << " (error 0x" << std::hex
            << eglGetError() << "); install a GL driver, such as Mesa's libegl-mesa0 and libgl1-mesa-dri";
    error = message.str();
    return nullptr;
}

} // namespace particleTools
