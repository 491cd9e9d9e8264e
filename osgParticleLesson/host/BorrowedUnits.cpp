#include "host/BorrowedUnits.h"

#include <osg/Texture>

#include <algorithm>

namespace osgParticleLesson {

BorrowedUnits::~BorrowedUnits() {
    for (unsigned int unit = unitCount; unit-- > 0;)
        if (_targets[unit] != 0) gl::giveUnitBack(_state, unit, _targets[unit]);
    _state.setActiveTextureUnit(_hostUnit);
}

unsigned int BorrowedUnits::findFree() const {
    const osg::State::TextureAttributeMapList& host = _state.getTextureAttributeMapList();
    const auto isInUse = [](const auto& attribute) { return !attribute.second.attributeVec.empty(); };
    for (unsigned int unit = _first; unit < unitCount; ++unit)
        if (_targets[unit] == 0 && (unit >= host.size() || std::none_of(host[unit].begin(), host[unit].end(), isInUse)))
            return unit;
    unsigned int unit = unitCount - 1;
    while (_targets[unit] != 0) --unit;
    return unit;
}

GLint BorrowedUnits::take(GLenum target) {
    const unsigned int unit = findFree();
    _targets[unit] = target;
    _state.setActiveTextureUnit(unit);
    return static_cast<GLint>(unit);
}

GLint BorrowedUnits::bind(const osg::Texture& texture) {
    const GLint unit = take(texture.getTextureTarget());
    texture.apply(_state);
    return unit;
}

} // namespace osgParticleLesson
