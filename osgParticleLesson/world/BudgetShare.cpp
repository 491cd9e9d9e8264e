#include "world/BudgetShare.h"

#include "host/NodeKeys.h"
#include "host/UserObjects.h"
#include "kernel/BudgetFade.h"

#include <osg/ValueObject>

namespace osgParticleLesson {
namespace {

double shareAt(double importance, double threshold) {
    return importance >= threshold ? 1.0 : osg::square(importance / threshold);
}

} // namespace

void SharedBudget::settle(const osg::Vec2d& limits) {
    constexpr double margin = 0.93; // It leaves room for the demand to rise before the share follows.
    const auto fits = [&](double threshold) {
        osg::Vec2d sum;
        for (const Demand& each : _demands) sum += each.fixed + each.thinnable * shareAt(each.importance, threshold);
        return (limits.x() == 0.0 || sum.x() <= margin * limits.x()) &&
               (limits.y() == 0.0 || sum.y() <= margin * limits.y());
    };
    _threshold = 0.0;
    if (fits(0.0)) return;
    double low = 1e-6;
    double high = 1e12;
    while (high > 1.003 * low) {
        const double middle = std::sqrt(low * high);
        (fits(middle) ? high : low) = middle;
    }
    _threshold = high;
}

double SharedBudget::claim(const Demand& demand, const osg::Vec2d& limits, unsigned int frameNumber) {
    if (std::exchange(_frameNumber, frameNumber) != frameNumber) {
        settle(limits);
        _demands.clear();
    }
    _demands.push_back(demand);
    return shareAt(demand.importance, _threshold);
}

void BudgetShare::see(const Footprint& footprint, double width) {
    _seen.pixels += footprint.pixels;
    _seen.fixedPixels += footprint.fixedPixels;
    _width = std::max(_width, width);
}

/// Updates `_population`. Particles disappear one fade after the share has fallen, and return only as new ones are
/// born.
void BudgetShare::followPopulation(const Timeline& timeline) {
    const double passed = std::abs(timeline.time() - std::exchange(_time, timeline.time()));
    const double life = static_cast<double>(timeline.longestWindow()) * timeline.compiled()->step;
    for (; !_given.empty() && std::abs(_time - _given[0].time) >= budgetFadeTime; _given.popFront())
        _population = std::min(_population, _given[0].share);
    if (!_given.empty() && _given[0].share > _population)
        _population += (_given[0].share - _population) * std::min(2.0 * passed / life, 1.0);
}

double BudgetShare::update(const osg::Node& owner, SharedBudget& shared, const Timeline& timeline, double priority,
                           unsigned int frameNumber) {
    static const std::string key = budgetKey;
    osg::Vec2d limits;
    readNodeSetting(owner, key, limits);
    followPopulation(timeline);

    // An effect that no camera sees counts as one of a pixel.
    SharedBudget::Demand demand{
        priority * std::max(_width, 1.0), {0.0, _seen.pixels - _seen.fixedPixels}, {0.0, _seen.fixedPixels}};
    const CompiledEffect& compiled = *timeline.compiled();
    for (std::size_t index = 0; index < compiled.emitters.size(); ++index) {
        const CompiledEmitter& emitter = compiled.emitters[index];
        (emitter.isBudgeted && !emitter.refills ? demand.thinnable : demand.fixed).x() +=
            static_cast<double>(timeline.backend().estimateOf(index));
    }

    // A small count gives a noisy estimate, so the demand then follows it only slowly.
    constexpr double fewestReliable = 8.0;
    const osg::Vec2d measured = demand.thinnable / std::max(_population, 1e-6);
    const bool isReliable = demand.thinnable.x() >= fewestReliable || _population > 0.5;
    _demand = isReliable ? measured : _demand * 0.99 + measured * 0.01;
    demand.thinnable = _demand;

    const double share = shared.claim(demand, limits, frameNumber);
    if (_given.empty() || _given.back().time != _time) _given.append();
    _given.back() = {_time, share};
    _seen = {};
    _width = 0.0;
    return share;
}

} // namespace osgParticleLesson
