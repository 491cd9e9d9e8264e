#include "cpu/Cores.h"

#include <algorithm>
#include <thread>

#ifdef __linux__
#include <sched.h>
#endif

namespace osgParticleLesson::cores {

#ifdef __linux__
namespace {

cpu_set_t coresOfThisThread() {
    cpu_set_t set;
    CPU_ZERO(&set);
    sched_getaffinity(0, sizeof set, &set);
    return set;
}

const cpu_set_t coresAtLoad = coresOfThisThread();

const cpu_set_t& usableCores() {
    static const cpu_set_t usable = [] {
        cpu_set_t set = coresAtLoad;
        if (CPU_COUNT(&set) > 1) return set;
        // A thread that asks for every core is given those that the process is allowed.
        std::thread([&set] {
            for (int core = 0; core < CPU_SETSIZE; ++core) CPU_SET(core, &set);
            sched_setaffinity(0, sizeof set, &set);
            set = coresOfThisThread();
        }).join();
        return set;
    }();
    return usable;
}

} // namespace

int count() { return std::max(CPU_COUNT(&usableCores()), 1); }

void useAll() { sched_setaffinity(0, sizeof(cpu_set_t), &usableCores()); }
#else
int count() { return std::max(static_cast<int>(std::thread::hardware_concurrency()), 1); }

void useAll() {}
#endif

} // namespace osgParticleLesson::cores
