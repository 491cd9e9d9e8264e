#include "support/OffscreenContext.h"

#include "support/FixedFunction.h"

namespace particleTools {
namespace {

/// The picture is read from the back buffer, which a swap would leave undefined.
struct FinishWithoutSwap : osg::GraphicsContext::SwapCallback {
    void swapBuffersImplementation(osg::GraphicsContext* /*context*/) override { glFinish(); }
};

} // namespace

void adaptToProfile([[maybe_unused]] osg::State& state, [[maybe_unused]] Profile profile) {
#ifdef OSG_GL_FIXED_FUNCTION_AVAILABLE
    if (profile != Profile::Core) return;
    state.setUseModelViewAndProjectionUniforms(true);
    state.setUseVertexAttributeAliasing(true);
    for (const GLenum legacy : {GL_ALPHA_TEST, GL_COLOR_MATERIAL, GL_LIGHTING, GL_LIGHT0})
        state.setModeValidity(legacy, false);
    // It makes fixed-function calls of its own, and would report each.
    state.setCheckForGLErrors(osg::State::NEVER_CHECK_GL_ERRORS);
#endif
}

osg::ref_ptr<osg::GraphicsContext> createPbufferContext(int width, int height, Profile profile, std::string& error,
                                                        osg::GraphicsContext* shared) {
    if (profile == Profile::Core && !isOsgCore) {
        error = "the core profile needs a build with EGL, because OpenSceneGraph's pbuffers cannot ask for it";
        return nullptr;
    }
    const osg::ref_ptr traits = new osg::GraphicsContext::Traits;
    traits->readDISPLAY();
    traits->setUndefinedScreenDetailsToDefaultScreen();
    traits->width = width;
    traits->height = height;
    traits->alpha = 8;
    traits->pbuffer = true;
    traits->doubleBuffer = true; // Under Wine, Mesa ends the program when it flushes a pbuffer's front buffer.
    traits->sharedContext = shared;
    osg::ref_ptr context = osg::GraphicsContext::createGraphicsContext(traits);
    if (context) {
        context->setSwapCallback(new FinishWithoutSwap);
        return context;
    }
    error = "the window system gives no OpenGL pbuffer of " + std::to_string(width) + "x" + std::to_string(height) +
            "; it needs a display and a GL driver";
    return nullptr;
}

#ifndef HAS_EGL
osg::ref_ptr<osg::GraphicsContext> createOffscreenContext(int width, int height, Profile profile, std::string& error,
                                                          osg::GraphicsContext* shared) {
    return createPbufferContext(width, height, profile, error, shared);
}
#endif

} // namespace particleTools
