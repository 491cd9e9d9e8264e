#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

class DistanceBirthSource : public BirthSource {
public:
    DistanceBirthSource(const Module& module, const std::vector<Parameter>& parameters)
        : _density(module, "perMeter", parameters) {}

    double total(double /*time*/, const ParameterValues& /*values*/, std::uint32_t /*seed*/) const override {
        return 0.0;
    }
    double mostWithin(double /*span*/, const ParameterValues& /*values*/) const override { return 0.0; }
    double birthsPerMeter(const ParameterValues& values) const override { return _density.at(values); }
    bool isContinuous() const override { return true; }

private:
    HostNumber _density;
};

} // namespace

ModuleType describeDistance() {
    return describeBirthSource<DistanceBirthSource>(
        "Distance", "Emits evenly along the emitter's path. Give it capacity for the top speed.",
        {byParameters(number("perMeter", 10.0, {0.0, 1e6, "1/m"}, "The births for each metre travelled."))});
}

} // namespace osgParticleLesson::modules
