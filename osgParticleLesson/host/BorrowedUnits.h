#pragma once

#include "gl/Gl.h"

#include <osg/State>

#include <array>

namespace osgParticleLesson {

/// The texture units of one draw. It takes units that the host's state does not use, and its destructor restores them.
class BorrowedUnits {
public:
    /// It looks for free units from `first` upwards.
    explicit BorrowedUnits(osg::State& state, unsigned int first = 0)
        : _state(state), _hostUnit(state.getActiveTextureUnit()), _first(first) {}
    BorrowedUnits(const BorrowedUnits&) = delete;
    BorrowedUnits& operator=(const BorrowedUnits&) = delete;
    ~BorrowedUnits();

    /// Returns a unit for a texture of that target, and makes it the active one.
    GLint take(GLenum target);

    /// Takes a unit, applies the texture there, and returns the unit.
    GLint bind(const osg::Texture& texture);

private:
    /// The minimum number of texture units that OpenGL 3.3 guarantees.
    static constexpr unsigned int unitCount = 48;

    unsigned int findFree() const;

    osg::State& _state;
    unsigned int _hostUnit;
    unsigned int _first;
    std::array<GLenum, unitCount> _targets{}; ///< 0 for a unit that is not taken.
};

} // namespace osgParticleLesson
