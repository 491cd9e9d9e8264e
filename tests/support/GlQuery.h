#pragma once

#include <osg/GLExtensions>
#include <osg/State>

namespace tests {

/// Does `work` inside a new GL query of that kind, and returns the query.
template <typename Work> GLuint runInQuery(osg::State& state, GLenum kind, const Work& work) {
    const osg::GLExtensions& gl = *state.get<osg::GLExtensions>();
    GLuint query = 0;
    gl.glGenQueries(1, &query);
    gl.glBeginQuery(kind, query);
    work();
    gl.glEndQuery(kind);
    return query;
}

/// What a query of that kind counts during `work`, such as pixels, primitives or nanoseconds. It waits for GL.
template <typename Work> GLuint countWithQuery(osg::State& state, GLenum kind, const Work& work) {
    const osg::GLExtensions& gl = *state.get<osg::GLExtensions>();
    const GLuint query = runInQuery(state, kind, work);
    GLuint counted = 0;
    gl.glGetQueryObjectuiv(query, GL_QUERY_RESULT, &counted);
    gl.glDeleteQueries(1, &query);
    return counted;
}

} // namespace tests
