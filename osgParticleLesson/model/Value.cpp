#include <osgParticleLesson/Value.h>

#include "formula/Formula.h"

namespace osgParticleLesson {

double Value::toNumber() const { return numbers.empty() ? 0.0 : roughValueOf(numbers[0]); }

osg::Vec3d Value::toVector() const {
    osg::Vec3d vector;
    for (int axis = 0; axis < 3 && axis < static_cast<int>(numbers.size()); ++axis)
        vector[axis] = roughValueOf(numbers[axis]);
    return vector;
}

bool Value::operator==(const Value& other) const {
    return numbers == other.numbers && text == other.text && geometry == other.geometry;
}

} // namespace osgParticleLesson
