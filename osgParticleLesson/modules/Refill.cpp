#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

class RefillBirthSource : public BirthSource {
public:
    RefillBirthSource(const Module& module, const std::vector<Parameter>& /*parameters*/)
        : _count(module.get("count").toNumber()) {}

    double total(double time, const ParameterValues& /*values*/, std::uint32_t /*seed*/) const override {
        return time >= 0.0 ? _count : 0.0;
    }
    double mostWithin(double /*span*/, const ParameterValues& /*values*/) const override { return _count; }
    bool refills() const override { return true; }

private:
    double _count;
};

} // namespace

ModuleType describeRefill() {
    ModuleType type = describeBirthSource<RefillBirthSource>(
        "Refill", "Keeps a fixed number alive. All are born at the start, and again as they die.",
        {integer("count", 1000, {1.0, 1 << 24, "particles"}, "How many are always alive.")});
    type.findWarning = [](const Module& module, const EmitterConfig& emitter) -> std::string {
        if (module.get("count").toNumber() <= emitter.get("capacity").toNumber()) return {};
        return "its count is more than the emitter's capacity of " + emitter.get("capacity").toString();
    };
    type.needsEveryStep = true;
    return type;
}

} // namespace osgParticleLesson::modules
