#include "pictures/Hosted.h"

#include <osg/GLExtensions>

#include <limits>
#include <malloc.h>

namespace tests {

namespace {

ON_BOTH_BACK_ENDS(Endurance);

struct Usage {
    explicit Usage(Hosted& view) {
        // GL objects are deleted in the frames after their owners.
        for (int frame = 0; frame < 4; ++frame) view.viewer().frame(view.viewer().getFrameStamp()->getSimulationTime());
        osg::GraphicsContext& context = *view.viewer().getCamera()->getGraphicsContext();
        const osg::GLExtensions& gl = *context.getState()->get<osg::GLExtensions>();
        context.makeCurrent();
        for (GLuint name = 1; name < 100000; ++name)
            glObjects += gl.glIsBuffer(name) + glIsTexture(name) + gl.glIsProgram(name) + gl.glIsVertexArray(name) +
                         gl.glIsQuery(name);
        context.releaseContext();
        bytes = static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd);
    }

    int glObjects = 0;
    double bytes = 0.0;
};

const std::string trickle =
    "capacity 30; blend additive; space world; Rate { perSecond 10 }; Lifetime { seconds 2 }; ConeVelocity; Drag";

TEST_P(Endurance, TenThousandNodesLeaveMemoryAndGlObjectsFlat) {
    Hosted view(nodeOf(trickle), GetParam());
    const osg::ref_ptr crowd = new osg::Group;
    view.root->addChild(crowd);
    double time = 0.0;
    const auto comeAndGo = [&](int rounds) {
        for (int round = 0; round < rounds; ++round) {
            for (int node = 0; node < 100; ++node) crowd->addChild(new ParticleNode(*view.node));
            view.viewer().frame(time);
            view.viewer().frame(time += 0.06);
            crowd->removeChildren(0, 100);
        }
        return Usage(view);
    };
    const Usage early = comeAndGo(10);
    const Usage late = comeAndGo(100);
    EXPECT_EQ(late.glObjects, early.glObjects);
    EXPECT_LT(late.bytes - early.bytes, 300e3);
}

TEST_P(Endurance, ADayOfRunningLeavesThemFlatToo) {
    Hosted view(nodeOf(trickle, "step 1"), GetParam());
    const auto run = [&](int hours) {
        for (int quarter = 0; quarter < 4 * hours; ++quarter) {
            view.node->advance(900.0);
            view.moveTo({0.0, 0.01 * quarter, 0.0});
            view.viewer().frame(0.0);
        }
        return Usage(view);
    };
    const Usage early = run(1);
    const Usage late = run(24);
    EXPECT_NEAR(view.simulation().getCount(), 20, 1);
    EXPECT_EQ(late.glObjects, early.glObjects);
    EXPECT_LT(late.bytes - early.bytes, 100e3);
}

TEST_P(Endurance, BrokenMatricesAndTimesDoNoLastingHarm) {
    const double nan = std::numeric_limits<double>::quiet_NaN();
    const auto pictureAfter = [&](const osg::Matrixd& matrix, double time) {
        Hosted view(nodeOf(trickle + "; Inherit; Size { width 1 }"), GetParam());
        for (int frame = 0; frame <= 50; ++frame) {
            const bool isBad = frame >= 5 && frame < 8;
            view.mover->setMatrix(isBad ? matrix : osg::Matrixd());
            view.viewer().frame(frame == 6 ? time : frame * 0.1);
        }
        return view.capture(5.0);
    };
    const osg::ref_ptr<osg::Image> expected = pictureAfter({}, 0.6);
    EXPECT_GT(Light(*expected).litPixels, 100);
    for (const osg::Matrixd& matrix :
         {osg::Matrixd::translate(nan, 0, 0), osg::Matrixd::scale(0, 0, 0), osg::Matrixd::scale(1, 0, 1),
          osg::Matrixd::translate(1e300, 0, 0), osg::Matrixd::scale(1e-30, 1e30, 1)})
        EXPECT_LE(largestDifference(*pictureAfter(matrix, nan), *expected), 1);
}

} // namespace

} // namespace tests
