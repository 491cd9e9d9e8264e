// The notation of numbers, which must read back what it prints, and give finite numbers.

#include <osgParticleLesson/Value.h>

#include <cmath>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using osgParticleLesson::Value;
    std::string error;
    const std::optional<Value> value = Value::parse({data, size}, &error);
    if (value ? Value::parse(value->toString()) != value || !std::isfinite(value->toNumber()) : error.empty())
        std::abort();
    return 0;
}
