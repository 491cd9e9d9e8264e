#include "bench/Stage.h"

#include "bench/BufferCopies.h"
#include "support/GlQuery.h"
#include "workloads/Settle.h"

#include <osgParticleLesson/Surroundings.h>

#include <OpenThreads/Block>

#include <algorithm>
#include <deque>
#include <limits>
#include <numeric>

namespace bench {
namespace {

workloads::Workload layOut(const FountainMaker& make, int alive, int copies, double seconds,
                           std::vector<Fountain>& fountains) {
    const auto makeCopy = [&] { return fountains.emplace_back(make(alive)).node; };
    if (copies > 1) return workloads::makeYard(makeCopy, {copies, seconds});
    workloads::Workload single;
    single.root->addChild(makeCopy());
    single.viewAt = [](double) { return osgParticleLesson::PreferredView{{0, -20, 2}, {0, 0, 2}}; };
    single.settlingTime = seconds;
    return single;
}

const Stage* currentStage = nullptr; ///< The one whose GL context is current.

struct CameraWork : osg::Camera::DrawCallback {
    explicit CameraWork(std::function<void(osg::State&)> given) : work(std::move(given)) {}
    void operator()(osg::RenderInfo& info) const override { work(*info.getState()); }

    std::function<void(osg::State&)> work;
};

struct SwapWithFences : osg::GraphicsContext::SwapCallback {
    void swapBuffersImplementation(osg::GraphicsContext* context) override {
        constexpr GLenum commandsComplete = 0x9117;
        constexpr GLuint64 tenSeconds = 10000000000;
        const osg::GLExtensions& api = *context->getState()->get<osg::GLExtensions>();
        fences.push_back(api.glFenceSync(commandsComplete, 0));
        glFlush();
        if (fences.size() <= 2) return;
        api.glClientWaitSync(fences.front(), 0, tenSeconds);
        api.glDeleteSync(fences.front());
        fences.pop_front();
    }

    std::deque<GLsync> fences;
};

} // namespace

/// Drops a camera's draws on the condition of a query that counted nothing, and tells when the camera has been drawn.
struct Stage::DrawControl {
    void begin(osg::State& state) {
        constexpr GLenum queryWait = 0x8E13;
        drawStart = milliseconds();
        if (emptyQuery == 0) {
            emptyQuery = tests::runInQuery(state, GL_SAMPLES_PASSED_ARB, [] {});
            osg::setGLExtensionFuncPtr(beginCondition, "glBeginConditionalRender");
            osg::setGLExtensionFuncPtr(endCondition, "glEndConditionalRender");
        }
        if (dropsDraws) beginCondition(emptyQuery, queryWait);
    }

    void end() {
        if (dropsDraws) endCondition();
        drawn.release();
    }

    bool dropsDraws = true;
    double drawStart = 0.0;
    GLuint emptyQuery = 0;
    void (*beginCondition)(GLuint, GLenum) = nullptr;
    void (*endCondition)() = nullptr;
    OpenThreads::Block drawn;
};

Stage::Stage(const workloads::Workload& workload) : _workload(workload) { start(6.0); }

// osgParticle takes one step a frame, so the fountains settle at the full frame rate. It draws every particle, and so
// do we.
Stage::Stage(const FountainMaker& make, int alive, int copies, double seconds)
    : _alive(alive), _workload(layOut(make, alive, copies, seconds, _fountains)) {
    osgParticleLesson::setDetail(*_workload.root->getOrCreateStateSet(), std::numeric_limits<double>::infinity());
    start(60.0);
}

void Stage::start(double settlingRate) {
    // The last frames are drawn too, so that buffers have their sizes before anything is timed.
    constexpr int drawnFrames = 2;
    _control = std::make_shared<DrawControl>();
    osgViewer::Viewer& viewer = _offscreen.viewer();
    // A stock viewer ties its threads to cores.
    viewer.setUseConfigureAffinity(true);
    viewer.setUpThreading();
    viewer.setSceneData(_workload.root);
    viewer.setReleaseContextAtEndOfFrameHint(false);
    viewer.getCamera()->setInitialDrawCallback(
        new CameraWork([control = _control](osg::State& state) { control->begin(state); }));
    osg::Camera* last = viewer.getCamera();
    for (int view = 1; view < _workload.views; ++view) {
        last = new osg::Camera;
        last->setGraphicsContext(viewer.getCamera()->getGraphicsContext());
        last->setViewport(viewer.getCamera()->getViewport());
        last->setRenderOrder(osg::Camera::POST_RENDER, view);
        const int turns = (view + 1) / 2;
        viewer.addSlave(last, {},
                        osg::Matrixd::rotate(osg::DegreesToRadians(view % 2 ? 10.0 : -10.0) * turns, osg::Y_AXIS));
    }
    last->setFinalDrawCallback(new CameraWork([control = _control](osg::State&) { control->end(); }));
    currentStage = nullptr;
    const auto frames = static_cast<int>(std::lround(60.0 * _workload.settlingTime));
    if (frames > drawnFrames) {
        frameWithoutPixels();
        workloads::settle(_workload, _offscreen, (frames - drawnFrames) / 60.0, settlingRate);
        _frame = frames - drawnFrames + 1;
    }
    while (_frame <= frames) frameWithoutPixels();
    if (!isSoftware()) keepFramesInFlight();
}

void Stage::keepFramesInFlight() {
    _offscreen.viewer().getCamera()->getGraphicsContext()->setSwapCallback(new SwapWithFences);
}

void Stage::useDrawThread() {
    osgViewer::Viewer& viewer = _offscreen.viewer();
    viewer.getCamera()->getGraphicsContext()->releaseContext();
    viewer.setThreadingModel(osgViewer::Viewer::DrawThreadPerContext);
    viewer.startThreading();
    for (int count = 0; count < 10; ++count) frameWithoutPixels();
}

void Stage::makeCurrent() {
    // Stages take turns in one thread, and a viewer that keeps its context does not notice that another has been
    // current.
    if (std::exchange(currentStage, this) != this && !_offscreen.viewer().areThreadsRunning())
        _offscreen.viewer().getCamera()->getGraphicsContext()->makeCurrent();
}

FrameTime Stage::frame() {
    makeCurrent();
    const double time = (_frame++ + _delay) / 60.0;
    _offscreen.setView(_workload.viewAt(time));
    _control->drawn.reset();
    const double copiesBefore = timeOfBufferCopies();
    const double start = milliseconds();
    _offscreen.viewer().frame(time);
    _control->drawn.block();
    const double copies = timeOfBufferCopies() - copiesBefore;
    return {milliseconds() - start - copies, _control->drawStart - start, copies};
}

FrameTime Stage::frameWithoutPixels() {
    _control->dropsDraws = true;
    return frame();
}

FrameTime Stage::wholeFrame() {
    _control->dropsDraws = false;
    return frame();
}

GLuint Stage::countWithQuery(GLenum kind, const std::function<void()>& work) {
    makeCurrent();
    osg::State& state = *_offscreen.viewer().getCamera()->getGraphicsContext()->getState();
    return tests::countWithQuery(state, kind, work);
}

osg::ref_ptr<osg::Image> Stage::picture() const {
    osg::ref_ptr image = new osg::Image;
    image->readPixels(0, 0, _workload.width, _workload.height, GL_RGB, GL_UNSIGNED_BYTE);
    return image;
}

glCalls::Counts Stage::countGlCalls() {
    glCalls::take();
    frameWithoutPixels();
    return glCalls::take();
}

double Stage::light() {
    wholeFrame();
    const osg::ref_ptr<osg::Image> image = picture();
    return std::accumulate(image->data(), image->data() + image->getTotalSizeInBytes(), 0.0) /
           image->getTotalSizeInBytes();
}

std::vector<osg::Vec3> Stage::positions() {
    for (const auto& node : osgParticleLesson::findParticleNodes(*_workload.root))
        if (node->getBackend() == osgParticleLesson::ParticleNode::Backend::Gpu)
            node->readBack(*_offscreen.viewer().getCamera()->getGraphicsContext());
    std::vector<osg::Vec3> all;
    for (const Fountain& fountain : _fountains)
        for (const osg::Vec3& position : fountain.positions()) all.push_back(position);
    return all;
}

void Stage::verify() { verifyFountain(positions(), _alive * _fountains.size()); }

void Stage::verifyAllAreDrawn() {
    const GLuint triangles = countWithQuery(GL_PRIMITIVES_GENERATED, [&] { wholeFrame(); });
    if (triangles != 2 * positions().size())
        throw std::runtime_error(std::to_string(positions().size()) + " particles are drawn as " +
                                 std::to_string(triangles) + " triangles");
}

bool isSoftware() {
    static const std::string renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    return renderer.find("pipe") != std::string::npos;
}

std::vector<FrameTime> timeTurn(Stage& stage) {
    std::vector<FrameTime> times;
    for (double spent = 0.0; times.size() < 10 && spent < 2000.0; spent += times.back().all) {
        doOtherWork();
        times.push_back(stage.frameWithoutPixels());
    }
    return times;
}

std::vector<double> costsOf(const std::vector<Stage*>& stages, int turns) {
    std::vector<std::vector<double>> frames(stages.size());
    for (int turn = 0; turn < turns; ++turn)
        for (std::size_t index = 0; index < stages.size(); ++index)
            for (const FrameTime& frame : timeTurn(*stages[index])) frames[index].push_back(frame.all);
    std::vector<double> costs;
    costs.reserve(frames.size());
    for (const std::vector<double>& times : frames) costs.push_back(meanOf(times) - meanOf(frames.back()));
    return costs;
}

} // namespace bench
