#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

class DistanceSpawner : public Spawner {
public:
    DistanceSpawner(const Module& module, const std::vector<Parameter>& parameters)
        : _density(module.get("perMeter"), parameters) {}

    double total(double /*time*/, const ParameterValues& /*values*/, std::uint32_t /*seed*/) const override {
        return 0.0;
    }
    double mostWithin(double /*span*/, const ParameterValues& /*values*/) const override { return 0.0; }
    double birthsPerMeter(const ParameterValues& values) const override { return _density.highest(values); }
    bool isContinuous() const override { return true; }

private:
    HostNumber _density;
};

} // namespace

ModuleType describeDistance() {
    return describeSpawner<DistanceSpawner>(
        "Distance", "Births spread evenly along the path that the emitter travels. Give it capacity for its top speed.",
        {limited(number("perMeter", 10.0, {0.0, 1e6, "1/m"}, "Births for each metre."),
                 PropertyInfo::Variation::Parameters)});
}

} // namespace osgParticleLesson::modules
