#pragma once

#include "pictures/Pictures.h"

#include <osgParticleLesson/Surroundings.h>

#include <osg/Geometry>
#include <osg/MatrixTransform>

namespace tests {

using Backend = ParticleNode::Backend;

inline const osg::Vec3d onTheEquator(6378137.0, 0.0, 0.0);

/// One square that lasts, for pictures.
inline const std::string still = "capacity 1; sprite square; Burst { count 1 }; Lifetime { seconds 50 }\n";

/// A row of particles from X = -2 to 2 m, one metre wide, in each form that has a shader or a state of its own.
inline std::vector<osg::ref_ptr<Effect>> everyPrimitive(const std::string& fields = {}) {
    std::vector<osg::ref_ptr<Effect>> effects;
    for (const char* form : {"sorted true", "blend additive", "blend opaque", "Points { }",
                             "Meshes { align fixed }; blend opaque", "Ribbon { }", "Trails { }"})
        effects.push_back(
            parseEmitter("capacity 20; sprite square; Rate { perSecond 8 }; Lifetime { seconds 1 }; Size { width 1 }\n"
                         "PointShape { center -2 0 0 }; BoxVelocity { velocity 4 0 0 }\n" +
                             fields + "\n" + form,
                         "prewarm 2"));
    return effects;
}

/// A node below a transform below a root, in a FlatView.
class Hosted : public FlatView {
public:
    Hosted(const osg::ref_ptr<ParticleNode>& shown, Backend backend, Profile profile = Profile::Compatibility,
           const osg::ref_ptr<osg::Group>& top = new osg::Group)
        : FlatView(top, profile), node(shown), root(top) {
        node->setBackend(backend);
        mover->addChild(node);
        root->addChild(mover);
    }

    void moveTo(const osg::Vec3d& place) const { mover->setMatrix(osg::Matrixd::translate(place)); }

    void lookAt(const osg::Vec3d& place, double distance = 50.0) {
        viewer().getCamera()->setViewMatrixAsLookAt(place - osg::Vec3d(0, distance, 0), place, osg::Z_AXIS);
    }

    const Simulation& simulation() {
        EXPECT_TRUE(node->readBack(*viewer().getCamera()->getGraphicsContext())) << toString(node->getDiagnostics());
        return node->getSimulation();
    }

    std::vector<Particle> particles() { return simulation().getParticles(); }
    osg::Vec3d middle(double time = 0.0) { return pixelAt(*capture(time), 50, 50); }

    osg::ref_ptr<ParticleNode> node;
    osg::ref_ptr<osg::Group> root;
    osg::ref_ptr<osg::MatrixTransform> mover = new osg::MatrixTransform;
};

/// An unlit upright square of the host's, across the view at `y`.
inline osg::ref_ptr<osg::Geometry> wallAt(float y, const osg::Vec4& color, float half = 20.0F) {
    osg::ref_ptr wall = osg::createTexturedQuadGeometry({-half, y, -half}, {2 * half, 0, 0}, {0, 0, 2 * half});
    wall->setColorArray(new osg::Vec4Array(1, &color), osg::Array::BIND_OVERALL);
    wall->getOrCreateStateSet()->setMode(GL_LIGHTING, osg::StateAttribute::OFF);
    if (color.a() == 1.0F) return wall;
    wall->getStateSet()->setMode(GL_BLEND, osg::StateAttribute::ON);
    wall->getStateSet()->setRenderingHint(osg::StateSet::TRANSPARENT_BIN);
    return wall;
}

/// Has the view draw to a frame buffer object of that format, and returns the image that each frame is read into.
inline osg::ref_ptr<osg::Image> drawToObject(FlatView& view, GLenum format, unsigned int samples = 0) {
    osg::ref_ptr image = new osg::Image;
    image->allocateImage(100, 100, 1, GL_RGBA, format == GL_RGBA32F_ARB ? GL_FLOAT : GL_UNSIGNED_BYTE);
    image->setInternalTextureFormat(static_cast<GLint>(format));
    view.viewer().getCamera()->setRenderTargetImplementation(osg::Camera::FRAME_BUFFER_OBJECT);
    view.viewer().getCamera()->attach(osg::Camera::COLOR_BUFFER, image, samples);
    // OSG takes any address for support of this extension, and libglvnd gives one for every name.
    osg::GraphicsContext& context = *view.viewer().getCamera()->getGraphicsContext();
    context.makeCurrent();
    context.getState()->get<osg::GLExtensions>()->glRenderbufferStorageMultisampleCoverageNV = nullptr;
    context.releaseContext();
    return image;
}

using OnBothBackEnds = testing::TestWithParam<Backend>;

#define ON_BOTH_BACK_ENDS(suite)                                                                                       \
    using suite = OnBothBackEnds; /* NOLINT(bugprone-macro-parentheses): a name */                                     \
    INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(Backend::Cpu, Backend::Gpu),                                     \
                             [](const auto& info) { return info.param == Backend::Cpu ? "Cpu" : "Gpu"; })

} // namespace tests
