#include "support/PlainShader.h"

#include <osg/Program>

namespace particleTools {
namespace {

/// OSG sets uniforms for its matrices only if the host has asked it to.
struct MatrixUniforms : osg::Drawable::DrawCallback {
    void drawImplementation(osg::RenderInfo& info, const osg::Drawable* drawable) const override {
        osg::State& state = *info.getState();
        const osg::Program::PerContextProgram* const program = state.getLastAppliedProgramObject();
        if (!program) return;
        for (const auto& [name, matrix] :
             {std::pair("toView", state.getModelViewMatrix()), std::pair("projection", state.getProjectionMatrix())})
            state.get<osg::GLExtensions>()->glUniformMatrix4fv(program->getUniformLocation(name), 1, GL_FALSE,
                                                               osg::Matrixf(matrix).ptr());
        drawable->drawImplementation(info);
    }
};

} // namespace

void setPlainShader(osg::Geometry& drawable, const std::string& vertex, const std::string& fragment) {
    const std::string head = "#version 330\nuniform mat4 toView, projection;\n";
    const osg::ref_ptr program = new osg::Program;
    program->addShader(new osg::Shader(osg::Shader::VERTEX, head + "layout(location = 0) in vec4 vertex;\n" + vertex));
    program->addShader(new osg::Shader(osg::Shader::FRAGMENT, head + fragment));
    drawable.getOrCreateStateSet()->setAttribute(program);
    if (drawable.getVertexArray()->getNumElements() == 4)
        drawable.setPrimitiveSet(0, new osg::DrawArrays(GL_TRIANGLE_FAN, 0, 4));
    drawable.setUseDisplayList(false);
    drawable.setUseVertexBufferObjects(true);
    drawable.setDrawCallback(new MatrixUniforms);
}

} // namespace particleTools
