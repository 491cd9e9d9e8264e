#pragma once

#include "gl/Gl.h"

#include <array>

namespace osgParticleLesson::gl {

/// Sets up GL state for transform feedback passes with rasteriser discard. The destructor restores the host's state.
class FeedbackScope {
public:
    static constexpr unsigned int units = 12;

    FeedbackScope(osg::State& state, GLuint vertexArray);
    FeedbackScope(const FeedbackScope&) = delete;
    FeedbackScope& operator=(const FeedbackScope&) = delete;
    ~FeedbackScope();

    void bind(unsigned int unit, const Texels& texels);

    /// Runs the program in use on `count` vertices, into `target` from its start.
    void run(std::size_t count, const Texels& target) const;

    const osg::GLExtensions& api;

private:
    GLint _program;
    GLint _vertexArray;
    GLint _activeUnit;
    GLint _buffer;
    GLint _feedback;
    std::array<GLint64, 3> _indexedFeedback{}; ///< The buffer, start and size of the host's feedback binding 0.
    bool _discards;
    std::array<GLint, units> _textures{}; ///< The host's texture on each unit, or -1 if the unit is untouched.
};

} // namespace osgParticleLesson::gl
