#pragma once

#include "gl/Gl.h"

#include <osg/State>

#include <array>

namespace osgParticleLesson {

/// The texture units of one draw. They are those on which the host's state has nothing, and are given back afterwards.
class BorrowedUnits {
public:
    /// It takes none below `first`, while there are others.
    explicit BorrowedUnits(osg::State& state, unsigned int first = 0)
        : _state(state), _hostUnit(state.getActiveTextureUnit()), _first(first) {}
    BorrowedUnits(const BorrowedUnits&) = delete;
    BorrowedUnits& operator=(const BorrowedUnits&) = delete;
    ~BorrowedUnits();

    /// Returns a unit for a texture of that target, and makes it the active one.
    GLint take(GLenum target);

    /// The same, and applies the texture there.
    GLint bind(const osg::Texture& texture);

private:
    /// Every driver of OpenGL 3.3 has this many.
    static constexpr unsigned int unitCount = 48;

    unsigned int findFree() const;

    osg::State& _state;
    unsigned int _hostUnit;
    unsigned int _first;
    std::array<GLenum, unitCount> _targets{}; ///< 0 for a unit that is not taken.
};

} // namespace osgParticleLesson
