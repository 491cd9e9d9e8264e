#pragma once

#include "base/Affine.h"
#include "cpu/ShownParticles.h"
#include "sim/Frame.h"

namespace osgParticleLesson {

/// Takes a frame's particles to the world, measured from an anchor.
struct WorldPlaces {
    WorldPlaces(const Frame& frame, const osg::Vec3d& from) : anchor(from) {
        osg::Matrixd matrix = frame.localToWorld;
        matrix.setTrans(matrix.getTrans() - from);
        fromNode = matrix;
        scale = static_cast<float>(xScaleOf(matrix));
    }

    osg::Vec3f placeAt(const Look& look, const ShownSegment& shown, std::uint32_t index) const {
        return look.inWorld ? shown.placeAt(index, anchor) : shown.vectorAt(drawn::Position, index) * fromNode;
    }

    float radiusAt(const ShownSegment& shown, std::uint32_t index) const {
        return 0.5F * shown.at(drawn::Size, index) * scale;
    }

    float areaAt(const ShownSegment& shown, std::uint32_t index) const {
        return osg::square(shown.at(drawn::Size, index) * scale) * shown.at(drawn::Aspect, index);
    }

    osg::Vec3f anchor;
    osg::Matrixf fromNode;
    float scale;
};

} // namespace osgParticleLesson
