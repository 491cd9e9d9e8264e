#include "bench/Stage.h"

#include <algorithm>
#include <chrono>

namespace bench {
namespace {

const osgParticleLesson::PreferredView view{{0, -20, 2}, {0, 0, 2}};

} // namespace

Stage::Stage(const FountainMaker& make, int alive, int copies) : _alive(alive) {
    for (int copy = 0; copy < copies; ++copy) _root->addChild(_fountains.emplace_back(make(alive)).node);
    _sceneView->setDefaults();
    _sceneView->setSceneData(_root);
    _sceneView->setFrameStamp(_stamp);
    _sceneView->setViewport(0, 0, 640, 480);
    _sceneView->setProjectionMatrixAsPerspective(view.fieldOfView, 640.0 / 480.0, 0.1, 1000.0);
    _sceneView->setViewMatrixAsLookAt(view.eye, view.target, view.up);
    for (int frame = 0; frame < 180; ++frame) updateAndCull();
}

void Stage::expectDrawThread() {
    osg::GraphicsContext& context = *_offscreen.emplace(1, 1).viewer().getCamera()->getGraphicsContext();
    context.createGraphicsThread();
    _sceneView->setState(context.getState());
    for (int frame = 0; frame < 10; ++frame) updateAndCull();
}

void Stage::updateAndCull() {
    _stamp->setSimulationTime(nextTime());
    _stamp->setFrameNumber(_frame);
    _sceneView->update();
    _sceneView->cull();
}

void Stage::wholeFrame() {
    if (!_offscreen) {
        _offscreen.emplace(640, 480);
        _offscreen->viewer().setSceneData(_root);
        _offscreen->setView(view);
        _offscreen->viewer().getFrameStamp()->setFrameNumber(_frame);
    }
    _offscreen->viewer().frame(nextTime());
}

double Stage::light() {
    const osg::ref_ptr<osg::Image> image = _offscreen->capture(nextTime());
    double sum = 0.0;
    for (unsigned int byte = 0; byte < image->getTotalSizeInBytes(); ++byte)
        sum += byte % 4 == 3 ? 0 : image->data()[byte];
    return sum / (0.75 * image->getTotalSizeInBytes());
}

void Stage::verify() const {
    std::vector<osg::Vec3> all;
    for (const Fountain& fountain : _fountains)
        for (const osg::Vec3& position : fountain.positions()) all.push_back(position);
    verifyFountain(all, _alive * _fountains.size());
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

std::vector<double> race(const std::vector<std::function<void()>>& contestants, int turns, int framesPerTurn) {
    using Clock = std::chrono::steady_clock;
    std::vector<std::vector<double>> times(contestants.size());
    for (int turn = 0; turn < turns; ++turn) {
        for (std::size_t index = 0; index < contestants.size(); ++index) {
            for (int frame = 0; frame < framesPerTurn; ++frame) {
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

} // namespace bench
