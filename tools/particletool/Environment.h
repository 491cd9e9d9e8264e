#pragma once

#include "particletool/Commands.h"
#include "support/Outdoors.h"

#include <osgParticleLesson/WindField.h>

namespace particleTools {

/// The surroundings, the motion and the camera that `render` is asked for.
class Environment {
public:
    /// Parses the options, and throws UsageError for bad ones.
    explicit Environment(const RenderOptions& options);

    /// Puts the input's scene into the environment. Call it before the input is played.
    void surround(Input& input, bool seeks);

    /// Returns the view at a time in seconds. The input must have been played up to the first picture.
    osgParticleLesson::PreferredView viewAt(double time, double aspect);

private:
    std::optional<osg::Vec3d> _background, _sun, _wind, _velocity, _eye, _target;
    std::optional<double> _fieldOfView;
    std::optional<double> _ground, _sea;
    osg::ref_ptr<osgParticleLesson::WindField> _windField;
    osg::ref_ptr<osg::Node> _shown;
    std::optional<osgParticleLesson::PreferredView> _view;
};

} // namespace particleTools
