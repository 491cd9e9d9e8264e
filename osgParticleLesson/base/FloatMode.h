#pragma once

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>
#else
#include <cfenv>
#include <cstdint>
#endif

namespace osgParticleLesson {

/// Sets this thread's floating-point mode for a scope: round to nearest, no traps, and denormals flushed to zero. So
/// results are the same in every host, and a speed that drag decays towards zero never becomes a slow denormal. The
/// destructor restores the host's mode and exception flags.
class StandardFloatMode {
public:
    StandardFloatMode(const StandardFloatMode&) = delete;
    StandardFloatMode& operator=(const StandardFloatMode&) = delete;

#if defined(__SSE2__) || defined(_M_X64)
    StandardFloatMode() : _host(_mm_getcsr()) {
        if ((_host & ~flags) != wanted) _mm_setcsr(wanted | (_host & flags));
    }
    ~StandardFloatMode() { _mm_setcsr(_host); }

private:
    static constexpr unsigned int flags = 0x3F;
    static constexpr unsigned int wanted = 0x9FC0; ///< Flush to zero, every exception masked, denormals are zero.

    unsigned int _host;
#else
    StandardFloatMode() {
        std::feholdexcept(&_host);
        std::fesetround(FE_TONEAREST);
#if defined(__aarch64__) && defined(__GNUC__)
        constexpr std::uint64_t flushToZero = 1U << 24U;
        std::uint64_t control = 0;
        asm volatile("mrs %0, fpcr" : "=r"(control));
        asm volatile("msr fpcr, %0" : : "r"(control | flushToZero));
#endif
    }
    ~StandardFloatMode() { std::fesetenv(&_host); }

private:
    std::fenv_t _host{};
#endif
};

} // namespace osgParticleLesson
