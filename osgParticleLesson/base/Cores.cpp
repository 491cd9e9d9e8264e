#include "base/Cores.h"

#include <algorithm>
#include <filesystem>
#include <thread>

#ifdef __linux__
#include <unistd.h>
#endif

namespace osgParticleLesson::cores {

#ifdef __linux__
namespace {

/// A thread's affinity mask. Thread 0 is the calling thread.
cpu_set_t coresOfThread(pid_t thread) {
    cpu_set_t set;
    CPU_ZERO(&set);
    sched_getaffinity(thread, sizeof set, &set);
    return set;
}

/// The union of all threads' affinity masks. A process has no mask of its own, and the thread that loads a plugin may
/// be pinned already.
const cpu_set_t& processCores() {
    static const cpu_set_t cores = [] {
        cpu_set_t all = coresOfThread(0);
        std::error_code error;
        for (std::filesystem::directory_iterator task("/proc/self/task", error), end; task != end;
             task.increment(error)) {
            const cpu_set_t own = coresOfThread(std::atoi(task->path().filename().c_str()));
            CPU_OR(&all, &all, &own);
        }
        return all;
    }();
    return cores;
}

} // namespace

int count() { return std::max(CPU_COUNT(&processCores()), 1); }

ScopedAffinity::ScopedAffinity(Thread thread)
    : _thread(thread == Thread::Main ? getpid() : 0), _own(coresOfThread(_thread)) {
    if (!CPU_EQUAL(&_own, &processCores())) sched_setaffinity(_thread, sizeof _own, &processCores());
}

ScopedAffinity::~ScopedAffinity() {
    if (!CPU_EQUAL(&_own, &processCores())) sched_setaffinity(_thread, sizeof _own, &_own);
}
#else
int count() { return std::max(static_cast<int>(std::thread::hardware_concurrency()), 1); }

ScopedAffinity::ScopedAffinity(Thread /*thread*/) {}
ScopedAffinity::~ScopedAffinity() = default;
#endif

} // namespace osgParticleLesson::cores
