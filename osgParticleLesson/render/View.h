#pragma once

#include "kernel/Look.h"
#include "sim/Frame.h"

namespace osgParticleLesson {

/// How one camera sees one frame of a node. Large translations cancel here, in doubles, so that shaders only meet
/// positions near the eye.
struct View {
    /// It keeps its inputs in `storage`, which by default is the thread's, and lasts until that makes another view.
    View(const osg::Matrixd& modelView, const Frame& shown, Inputs& storage = storageOfThisThread());

    /// The same, for drawing: its inputs have the size of a pixel too. `rows` is the view's height in pixels.
    View(const osg::Matrixd& modelView, const osg::Matrixd& projection, double rows, const Frame& shown,
         Inputs& storage = storageOfThisThread())
        : View(modelView, shown, storage) {
        storage.setPixelSize(worldToView, projection, rows);
    }

    static Inputs& storageOfThisThread();

    /// The place in the world that stands for all of an emitter's particles: the node's, or for weather the eye's.
    osg::Vec3d placeOf(const Look& look) const { return look.isEverywhere ? eye : frame.localToWorld.getTrans(); }

    /// From 1 down to 0 as a globe comes between that place and a sun, whose direction is in the view.
    float findDaylight(const Look& look, const std::optional<osg::Vec3d>& sun) const;

    osg::Matrixd nodeToView;
    osg::Matrixd worldToView; ///< It takes positions that are measured from `eyeAnchor`.
    osg::Vec3d eye;           ///< In the world.
    osg::Vec3d eyeAnchor;
    osg::Vec3d up;

    std::shared_ptr<const HeightMap> scenery; ///< Round the eye; null unless it has weather and the host has scenery.
    const Frame& frame;

    /// The frame's inputs, with the view's added.
    const Inputs& inputs;
};

/// The share of the sun's light at a height over a globe, from the sine of the sun's elevation.
float findDaylightAt(double sineOfSun, double heightInRadii);

} // namespace osgParticleLesson
