#pragma once

#include "bench/Fountains.h"
#include "counters/GlCalls.h"
#include "support/Offscreen.h"

namespace bench {

/// Some effects in a real viewer, played to their steady state at 60 frames a second. A single one is seen from close
/// by. More stand in a grid that is seen whole, each below a moving transform that has an update callback of its own.
class Stage {
public:
    /// `alive` is what each is made with. They play for `seconds` before anything is measured.
    Stage(const FountainMaker& make, int alive, int copies = 1, double seconds = 3.0);

    /// From now on the viewer draws in a thread of its own.
    void useDrawThread();

    /// From now on, frames fall between the steps, so that each also shows the births since the last step.
    void leaveStepsBehind() { _delay = 0.5; }

    /// A frame in which the processor does all its work, and GL drops each draw call before the first vertex.
    void frameWithoutPixels();

    /// A frame whose picture is complete.
    void wholeFrame();

    /// The GL calls of one more frame.
    glCalls::Counts countGlCalls();

    /// Throws unless they play the benchmark's fountain.
    void verify();

    /// Throws unless a whole frame gives GL two triangles for each particle.
    void verifyAllAreDrawn();

    std::vector<osg::Vec3> positions();

    /// Draws one more frame, and gives the mean of its colour channels, from 0 to 255.
    double light();

    osg::Group& root() { return *_root; }

private:
    struct DrawControl;

    void frame();

    std::vector<Fountain> _fountains;
    int _alive;
    osg::ref_ptr<osg::Group> _root = new osg::Group;
    std::shared_ptr<DrawControl> _control;
    particleTools::Offscreen _offscreen{640, 480};
    int _frame = 0;
    double _delay = 0.0; ///< In frames.
};

/// Whether the driver is one of Mesa's software rasterisers. The first call needs a current context.
bool isSoftware();

/// Throws unless they have the count, mean and spread that define the effect.
void verifyFountain(const std::vector<osg::Vec3>& positions, std::size_t alive);

/// Stands for the rest of a host's frame: it rests for 3 ms, so that workers fall asleep, and touches 16 MB, so that
/// the caches hold something else.
void doOtherWork();

/// The median milliseconds of each piece of work. They take turns, so that a busy machine slows all alike. `between`
/// runs before each, and is not timed.
std::vector<double> race(const std::vector<std::function<void()>>& contestants, int turns, int framesPerTurn,
                         void (*between)() = nullptr);

/// The processor's whole cost of a frame of each stage, less that of the same scene with no particles, which is last.
std::vector<double> costsOf(const std::vector<Stage*>& stages, int turns);

} // namespace bench
