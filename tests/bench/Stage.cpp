#include "bench/Stage.h"

#include "support/GlQuery.h"

#include <OpenThreads/Block>
#include <osg/MatrixTransform>

#include <algorithm>
#include <chrono>
#include <thread>

namespace bench {
namespace {

/// Takes its transform round a circle of 1 m.
struct Circling : osg::NodeCallback {
    Circling(const osg::Vec3d& middle, double start) : center(middle), phase(start) {}

    void operator()(osg::Node* node, osg::NodeVisitor* visitor) override {
        const double angle = phase + visitor->getFrameStamp()->getSimulationTime();
        static_cast<osg::MatrixTransform*>(node)->setMatrix(
            osg::Matrixd::rotate(angle, osg::Z_AXIS) *
            osg::Matrixd::translate(center + osg::Vec3d(std::cos(angle), std::sin(angle), 0.0)));
        traverse(node, visitor);
    }

    osg::Vec3d center;
    double phase;
};

struct CameraWork : osg::Camera::DrawCallback {
    explicit CameraWork(std::function<void(osg::State&)> given) : work(std::move(given)) {}
    void operator()(osg::RenderInfo& info) const override { work(*info.getState()); }

    std::function<void(osg::State&)> work;
};

} // namespace

/// Drops a camera's draws on the condition of a query that counted nothing, and tells when the camera has been drawn.
struct Stage::DrawControl {
    void begin(osg::State& state) {
        constexpr GLenum queryWait = 0x8E13;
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
    GLuint emptyQuery = 0;
    void (*beginCondition)(GLuint, GLenum) = nullptr;
    void (*endCondition)() = nullptr;
    OpenThreads::Block drawn;
};

Stage::Stage(const FountainMaker& make, int alive, int copies, double seconds)
    : _alive(alive), _control(std::make_shared<DrawControl>()) {
    constexpr int columns = 40;
    constexpr double spacing = 4.0;
    for (int copy = 0; copy < copies; ++copy) {
        osg::ref_ptr<osg::Group> parent = _root;
        if (const int row = copy / columns; copies > 1) {
            _root->addChild(parent = new osg::MatrixTransform);
            parent->setUpdateCallback(new Circling(osg::Vec3d(copy % columns - 19.5, row, 0.0) * spacing, copy));
        }
        parent->addChild(_fountains.emplace_back(make(alive)).node);
    }
    osgViewer::Viewer& viewer = _offscreen.viewer();
    // A stock viewer ties its threads to cores.
    viewer.setUseConfigureAffinity(true);
    viewer.setUpThreading();
    viewer.setSceneData(_root);
    viewer.setReleaseContextAtEndOfFrameHint(false);
    _offscreen.setView(copies > 1 ? osgParticleLesson::PreferredView{{0, -150, 70}, {0, 40, 0}}
                                  : osgParticleLesson::PreferredView{{0, -20, 2}, {0, 0, 2}});
    viewer.getCamera()->setInitialDrawCallback(
        new CameraWork([control = _control](osg::State& state) { control->begin(state); }));
    viewer.getCamera()->setFinalDrawCallback(new CameraWork([control = _control](osg::State&) { control->end(); }));
    while (_frame < 60.0 * seconds) frameWithoutPixels();
}

void Stage::useDrawThread() {
    osgViewer::Viewer& viewer = _offscreen.viewer();
    viewer.getCamera()->getGraphicsContext()->releaseContext();
    viewer.setThreadingModel(osgViewer::Viewer::DrawThreadPerContext);
    viewer.startThreading();
    for (int count = 0; count < 10; ++count) frameWithoutPixels();
}

void Stage::frame() {
    // Stages take turns in one thread, and a viewer that keeps its context does not notice that another has been
    // current.
    static const Stage* last = nullptr;
    if (std::exchange(last, this) != this && !_offscreen.viewer().areThreadsRunning())
        _offscreen.viewer().getCamera()->getGraphicsContext()->makeCurrent();
    _control->drawn.reset();
    _offscreen.viewer().frame((++_frame + _delay) / 60.0);
    _control->drawn.block();
}

void Stage::frameWithoutPixels() {
    _control->dropsDraws = true;
    frame();
}

void Stage::wholeFrame() {
    _control->dropsDraws = false;
    frame();
}

glCalls::Counts Stage::countGlCalls() {
    glCalls::take();
    frameWithoutPixels();
    return glCalls::take();
}

double Stage::light() {
    wholeFrame();
    const osg::ref_ptr image = new osg::Image;
    image->readPixels(0, 0, 640, 480, GL_RGBA, GL_UNSIGNED_BYTE);
    double sum = 0.0;
    for (unsigned int byte = 0; byte < image->getTotalSizeInBytes(); ++byte)
        sum += byte % 4 == 3 ? 0 : image->data()[byte];
    return sum / (0.75 * image->getTotalSizeInBytes());
}

std::vector<osg::Vec3> Stage::positions() {
    for (const auto& node : osgParticleLesson::findParticleNodes(*_root))
        if (node->getBackend() == osgParticleLesson::ParticleNode::Backend::Gpu)
            node->readBack(*_offscreen.viewer().getCamera()->getGraphicsContext());
    std::vector<osg::Vec3> all;
    for (const Fountain& fountain : _fountains)
        for (const osg::Vec3& position : fountain.positions()) all.push_back(position);
    return all;
}

void Stage::verify() { verifyFountain(positions(), _alive * _fountains.size()); }

void Stage::verifyAllAreDrawn() {
    frameWithoutPixels();
    osg::State& state = *_offscreen.viewer().getCamera()->getGraphicsContext()->getState();
    const GLuint triangles = tests::countWithQuery(state, GL_PRIMITIVES_GENERATED, [&] { wholeFrame(); });
    if (triangles != 2 * positions().size())
        throw std::runtime_error(std::to_string(positions().size()) + " particles are drawn as " +
                                 std::to_string(triangles) + " triangles");
}

bool isSoftware() {
    static const std::string renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    return renderer.find("pipe") != std::string::npos;
}

void doOtherWork() {
    static std::vector<std::uint64_t> memory((16U << 20U) / sizeof(std::uint64_t));
    for (std::size_t index = 0; index < memory.size(); index += 8) ++memory[index];
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
}

void verifyFountain(const std::vector<osg::Vec3>& positions, std::size_t alive) {
    const auto count = static_cast<double>(positions.size());
    osg::Vec3d sum;
    osg::Vec3d squares;
    for (const osg::Vec3& position : positions) {
        sum += position;
        squares += osg::componentMultiply(position, position);
    }
    const osg::Vec3d wantedMean(0.0, 0.0, 2.72);
    const osg::Vec3d wantedSpread(2.24, 2.24, 1.95);
    bool matches = std::abs(count / static_cast<double>(alive) - 1.0) < 0.03;
    for (int axis = 0; axis < 3; ++axis) {
        const double mean = sum[axis] / count;
        const double spread = std::sqrt(squares[axis] / count - mean * mean);
        matches = matches && std::max(std::abs(mean - wantedMean[axis]), std::abs(spread - wantedSpread[axis])) <
                                 0.1 * wantedSpread[axis];
    }
    if (!matches) throw std::runtime_error("a contestant does not play the benchmark fountain");
}

std::vector<double> race(const std::vector<std::function<void()>>& contestants, int turns, int framesPerTurn,
                         void (*between)()) {
    using Clock = std::chrono::steady_clock;
    std::vector<std::vector<double>> times(contestants.size());
    for (int turn = 0; turn < turns; ++turn) {
        for (std::size_t index = 0; index < contestants.size(); ++index) {
            for (int frame = 0; frame < framesPerTurn; ++frame) {
                if (between) between();
                const Clock::time_point start = Clock::now();
                contestants[index]();
                times[index].push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
            }
        }
    }
    std::vector<double> medians;
    for (std::vector<double>& each : times) {
        std::sort(each.begin(), each.end());
        medians.push_back(each[each.size() / 2]);
    }
    return medians;
}

std::vector<double> costsOf(const std::vector<Stage*>& stages, int turns) {
    std::vector<std::function<void()>> frames;
    frames.reserve(stages.size());
    for (Stage* stage : stages) frames.emplace_back([stage] { stage->frameWithoutPixels(); });
    std::vector<double> times = race(frames, turns, 10, doOtherWork);
    for (double& time : times) time -= times.back();
    return times;
}

} // namespace bench
