#pragma once

#include <osg/GLExtensions>
#include <osg/State>

namespace osgParticleLesson {

/// The name of a uniform. OSG finds each location when it links a program, and keeps it under a number for its name.
struct UniformName {
    explicit UniformName(const std::string& name) : id(osg::Uniform::getNameID(name)) {}

    unsigned int id;
};

/// Sets the uniforms of the program in use. It makes no call for one that the program does not read.
class Uniforms {
public:
    explicit Uniforms(osg::State& state)
        : _gl(*state.get<osg::GLExtensions>()), _program(*state.getLastAppliedProgramObject()) {}

    bool reads(const UniformName& name) const { return _program.getUniformLocation(name.id) >= 0; }

    void set(const UniformName& name, GLint value) const { call(_gl.glUniform1i, name, value); }
    void set(const UniformName& name, float value) const { call(_gl.glUniform1f, name, value); }
    void set(const UniformName& name, const osg::Vec2f& value) const { call(_gl.glUniform2fv, name, 1, value.ptr()); }
    void set(const UniformName& name, const osg::Vec3f& value) const { call(_gl.glUniform3fv, name, 1, value.ptr()); }
    void set(const UniformName& name, const osg::Vec4f& value) const { set(name, &value, 1); }
    void set(const UniformName& name, const osg::Vec2i& value) const { call(_gl.glUniform2iv, name, 1, value.ptr()); }
    void set(const UniformName& name, const osg::Vec4i& value) const { call(_gl.glUniform4iv, name, 1, value.ptr()); }
    void set(const UniformName& name, const osg::Vec4f* values, std::size_t count) const {
        call(_gl.glUniform4fv, name, static_cast<GLsizei>(count), values->ptr());
    }
    void set(const UniformName& name, const osg::Matrixd& value) const {
        call(_gl.glUniformMatrix4fv, name, 1, GL_FALSE, osg::Matrixf(value).ptr());
    }

    void set(const UniformName& name, const osg::Matrixf* values, std::size_t count) const {
        call(_gl.glUniformMatrix4fv, name, static_cast<GLsizei>(count), GL_FALSE, values->ptr());
    }

    /// For an array of uvec4.
    void set(const UniformName& name, const std::vector<GLuint>& words) const {
        call(_gl.glUniform4uiv, name, static_cast<GLsizei>(words.size() / 4), words.data());
    }

private:
    template <typename Function, typename... Values>
    void call(Function function, const UniformName& name, Values... values) const {
        if (const GLint location = _program.getUniformLocation(name.id); location >= 0) function(location, values...);
    }

    const osg::GLExtensions& _gl;
    const osg::Program::PerContextProgram& _program;
};

} // namespace osgParticleLesson
