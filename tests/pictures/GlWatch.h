#pragma once

#include "pictures/Pictures.h"
#include "support/GlQuery.h"

namespace tests {

/// Watches GL while a drawable draws, and counts primitives with a query of that kind.
struct GlWatch : osg::Drawable::DrawCallback {
    explicit GlWatch(GLenum query) : counted(query) {}

    void drawImplementation(osg::RenderInfo& info, const osg::Drawable* drawable) const override {
        while (glGetError() != GL_NO_ERROR) {
        }
        const std::vector<GLint> before = state();
        last = countWithQuery(*info.getState(), counted, [&] { drawable->drawImplementation(info); });
        written += last;
        EXPECT_EQ(glGetError(), GL_NO_ERROR);
        EXPECT_EQ(state(), before);
        const osg::Program::PerContextProgram* const known = info.getState()->getLastAppliedProgramObject();
        GLint program = 0;
        glGetIntegerv(GL_CURRENT_PROGRAM, &program);
        EXPECT_EQ(program, known ? known->getHandle() : 0);
    }

    static std::vector<GLint> state() {
        std::vector<GLint> values;
        for (const GLenum name : {GL_VERTEX_ARRAY_BINDING, GL_ARRAY_BUFFER_BINDING, GL_ELEMENT_ARRAY_BUFFER_BINDING,
                                  GL_ACTIVE_TEXTURE, GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER,
                                  GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, GL_RASTERIZER_DISCARD})
            glGetIntegerv(name, &values.emplace_back());
        return values;
    }

    void attachTo(ParticleNode& node) {
        for (unsigned int child = 0; child < node.getNumChildren(); ++child)
            node.getChild(child)->asDrawable()->setDrawCallback(this);
    }

    GLenum counted;
    mutable GLuint last = 0;
    mutable std::uint64_t written = 0;
};

/// What a query of that kind counts in the view's frame at `time`.
inline double countInFrame(Offscreen& view, GLenum kind, double time) {
    osg::GraphicsContext& context = *view.viewer().getCamera()->getGraphicsContext();
    view.viewer().setReleaseContextAtEndOfFrameHint(false);
    context.makeCurrent();
    const GLuint counted = countWithQuery(*context.getState(), kind, [&] { view.viewer().frame(time); });
    context.releaseContext();
    view.viewer().setReleaseContextAtEndOfFrameHint(true);
    return counted;
}

} // namespace tests
