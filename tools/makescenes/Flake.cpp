#include "makescenes/Scenery.h"

#include <algorithm>
#include <cmath>

namespace scenes {

osg::ref_ptr<osg::Image> flakePicture() {
    constexpr int width = 64;
    osg::ref_ptr image = new osg::Image;
    image->allocateImage(width, width, 1, GL_RGBA, GL_UNSIGNED_BYTE);
    for (int row = 0; row < width; ++row) {
        for (int column = 0; column < width; ++column) {
            const osg::Vec2d place = osg::Vec2d(column + 0.5, row + 0.5) * (2.0 / width) - osg::Vec2d(1, 1);
            const double angle = std::abs(std::remainder(std::atan2(place.x(), place.y()), osg::PI / 3.0));
            const double along = place.length() * std::cos(angle);
            const double aside = place.length() * std::sin(angle);
            const double fromBranch = aside < 0.2 ? std::abs(std::remainder(along - aside, 0.3)) : 1.0;
            const double ink = std::clamp(2.0 - 25.0 * std::min(aside, fromBranch), 0.0, 1.0) *
                               std::clamp(8.0 * (0.95 - place.length()), 0.0, 1.0);
            image->setColor(osg::Vec4d(1, 1, 1, ink), column, row);
        }
    }
    return image;
}

} // namespace scenes
