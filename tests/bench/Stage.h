#pragma once

#include "bench/Fountains.h"
#include "bench/Timing.h"
#include "counters/GlCalls.h"
#include "support/Offscreen.h"

namespace bench {

/// The milliseconds of one frame.
struct FrameTime {
    double all = 0.0;           ///< Without `copies`.
    double updateAndCull = 0.0; ///< The part of `all` before the draw began.
    double copies = 0.0;        ///< Of the depth or colour buffer.
};

/// A workload in a real viewer, played to its steady state. From then on it has 60 frames a second.
class Stage {
public:
    explicit Stage(const workloads::Workload& workload);

    /// One effect that is seen from close by, or a yard of them. `alive` is what each is made with. They play for
    /// `seconds` before anything is measured.
    Stage(const FountainMaker& make, int alive, int copies = 1, double seconds = 3.0);

    /// From now on the viewer draws in a thread of its own.
    void useDrawThread();

    /// From now on a frame waits only for the one before the last, as with a window's swap, and not for itself. Stages
    /// on a card always do.
    void keepFramesInFlight();

    /// From now on, frames fall between the steps, so that each also shows the births since the last step.
    void leaveStepsBehind() { _delay = 0.5; }

    /// Moves the clock by that many frames, either way.
    void moveClock(int frames) { _frame += frames; }

    /// A frame in which the processor does all its work, and GL drops each draw call before the first vertex.
    FrameTime frameWithoutPixels();

    /// A frame whose picture is complete.
    FrameTime wholeFrame();

    /// The GL calls of one more frame.
    glCalls::Counts countGlCalls();

    /// Throws unless they play the benchmark's fountain.
    void verify();

    /// Throws unless a whole frame gives GL two triangles for each particle.
    void verifyAllAreDrawn();

    std::vector<osg::Vec3> positions();

    /// What a GL query of that kind counts in its context during `work`.
    GLuint countWithQuery(GLenum kind, const std::function<void()>& work);

    /// The picture of the last whole frame, which must be the last frame of any stage.
    osg::ref_ptr<osg::Image> picture() const;

    /// Draws one more frame, and gives the mean of its colour channels, from 0 to 255.
    double light();

    osg::Group& root() { return *_workload.root; }

private:
    struct DrawControl;

    void start(double settlingRate);
    void makeCurrent();
    FrameTime frame();

    std::vector<Fountain> _fountains;
    int _alive = 0;
    workloads::Workload _workload;
    std::shared_ptr<DrawControl> _control;
    particleTools::Offscreen _offscreen{_workload.width, _workload.height};
    int _frame = 0;
    double _delay = 0.0; ///< In frames.
};

/// Whether the driver is one of Mesa's software rasterisers. The first call needs a current context.
bool isSoftware();

/// Times ten frames without pixels, or as many as start within two seconds, with doOtherWork() before each.
std::vector<FrameTime> timeTurn(Stage& stage);

/// The processor's mean cost of a frame of each stage, less that of the same scene with no particles, which is last.
std::vector<double> costsOf(const std::vector<Stage*>& stages, int turns);

} // namespace bench
