#pragma once

#include "support/Effects.h"
#include "support/FixedFunction.h"
#include "support/Offscreen.h"

namespace tests {

using particleTools::Offscreen;
using particleTools::Profile;

/// For tests of hosts that an OSG for the core profile cannot run, such as osgShadow and osgParticle.
#define SKIP_WITHOUT_FIXED_FUNCTION()                                                                                  \
    if (particleTools::isOsgCore) GTEST_SKIP() << "its host needs the fixed-function pipeline"

/// Measures of a picture's light, which is the sum of its red, green and blue, from 0 to 1 each.
struct Light {
    explicit Light(const osg::Image& image);

    double total = 0.0;
    int litPixels = 0;
    osg::Vec2d center; ///< In pixels from the lower left corner.
};

osg::Vec3d pixelAt(const osg::Image& image, int x, int y);

/// The box of the lit pixels, in metres from the middle of a FlatView.
osg::BoundingBox litBox(const osg::Image& image);

/// In 255ths, over red, green and blue.
int largestDifference(const osg::Image& first, const osg::Image& second);

/// The light of their absolute difference.
double summedDifference(const osg::Image& first, const osg::Image& second);

/// A 100 by 100 picture that looks along +Y at `center`, in which one metre is ten pixels.
class FlatView : public Offscreen {
public:
    explicit FlatView(osg::Node* scene, Profile profile = Profile::Compatibility, const osg::Vec3d& center = {});
};

/// From now on the library takes the context for one of OpenGL 3.3, and so steps by transform feedback.
void withoutCompute(Offscreen& view);

osg::ref_ptr<ParticleNode> nodeOf(const std::string& emitter, const std::string& effectFields = {});

} // namespace tests
