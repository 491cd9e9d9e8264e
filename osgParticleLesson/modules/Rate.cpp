#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

class RateSpawner : public Spawner {
public:
    RateSpawner(const Module& module, const std::vector<Parameter>& parameters)
        : _rate(module.get("perSecond"), parameters) {}

    double total(double time, const ParameterValues& values, std::uint32_t /*seed*/) const override {
        return _rate.integral(std::max(time, 0.0), values);
    }
    double mostWithin(double span, const ParameterValues& values) const override {
        return _rate.highest(values) * span;
    }
    double lastBirth() const override { return _rate.lastNonZero(); }

    bool isContinuous() const override { return true; }

private:
    HostNumber _rate;
};

} // namespace

ModuleType describeRate() {
    return describeSpawner<RateSpawner>("Rate", "A steady stream of births, spread evenly in time.",
                                        {number("perSecond", 100.0, {0.0, large, "1/s"}, "Births a second.")});
}

} // namespace osgParticleLesson::modules
