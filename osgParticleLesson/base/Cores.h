#pragma once

#ifdef __linux__
#include <sched.h>
#endif

/// CPU affinity. osgViewer pins the thread that calls frame() to one core. oneTBB would then see a one-core machine,
/// and its workers would inherit that core. So the library keeps its own record of the process's cores: those that any
/// of its threads could use when the library was loaded.
namespace osgParticleLesson::cores {

int count();

/// Widens a thread's CPU affinity to all the process's cores. The destructor restores the thread's own mask.
class ScopedAffinity {
public:
    enum class Thread { Calling, Main };

    explicit ScopedAffinity(Thread thread = Thread::Calling);
    ScopedAffinity(const ScopedAffinity&) = delete;
    ScopedAffinity& operator=(const ScopedAffinity&) = delete;
    ~ScopedAffinity(); // NOLINT(performance-trivially-destructible): it is trivial only where there are no masks

#ifdef __linux__
private:
    pid_t _thread;
    cpu_set_t _own;
#endif
};

} // namespace osgParticleLesson::cores
