#include "counters/GlCalls.h"

#include <utility>

#if defined(__x86_64__) && defined(__linux__)
#include <dlfcn.h>

#include <vector>

// The program defines each GL function itself, as two instructions that count and then jump to the real one, so that
// their arguments need not be known. The build lists the functions, from the GL headers, in GlFunctions.inc.

#define GL_FUNCTION(name)                                                                                              \
    extern "C" {                                                                                                       \
    __attribute__((used)) std::uint64_t countOf_##name;                                                                \
    __attribute__((used)) void* real_##name;                                                                           \
    void counting_##name();                                                                                            \
    }                                                                                                                  \
    asm(".pushsection .text\n.globl " #name "\n.type " #name ", @function\n" #name ":\ncounting_" #name                \
        ":\nincq countOf_" #name "(%rip)\njmp *real_" #name "(%rip)\n.popsection");
#include <GlFunctions.inc>
#undef GL_FUNCTION

namespace {

using Function = void (*)();

struct Entry {
    const char* name;
    std::uint64_t* count;
    void** real;
    Function counting;
};

Function findReal(const char* name) {
    static const auto find = reinterpret_cast<Function (*)(const char*)>(
        dlsym(dlopen("libGL.so.1", RTLD_NOW | RTLD_GLOBAL), "glXGetProcAddressARB"));
    return find(name);
}

#define GL_FUNCTION(name) {#name, &countOf_##name, &real_##name, counting_##name},
const std::vector<Entry> entries = [] {
    std::vector<Entry> all{
#include <GlFunctions.inc>
    };
    for (const Entry& entry : all) *entry.real = reinterpret_cast<void*>(findReal(entry.name));
    return all;
}();

} // namespace

/// OpenSceneGraph finds all functions newer than OpenGL 1.1 through this.
extern "C" __attribute__((visibility("default"))) Function glXGetProcAddressARB(const char* name) {
    for (const Entry& entry : entries)
        if (std::string_view(entry.name) == name) return entry.counting;
    return findReal(name);
}

bool glCalls::areCounted() { return true; }

glCalls::Counts glCalls::take() {
    Counts counts;
    for (const Entry& entry : entries)
        if (*entry.count > 0) counts.byName[entry.name] = std::exchange(*entry.count, 0);
    return counts;
}

void* glCalls::redirect(const std::string& name, void* replacement) {
    for (const Entry& entry : entries)
        if (entry.name == name) return std::exchange(*entry.real, replacement);
    return nullptr;
}
#else
void* glCalls::redirect(const std::string& /*name*/, void* /*replacement*/) { return nullptr; }

bool glCalls::areCounted() { return false; }

glCalls::Counts glCalls::take() { return {}; }
#endif

std::uint64_t glCalls::Counts::startingWith(const std::string& prefix) const {
    std::uint64_t sum = 0;
    for (const auto& [name, count] : byName) sum += name.rfind(prefix, 0) == 0 ? count : 0;
    return sum;
}

std::uint64_t glCalls::Counts::draws() const {
    return startingWith("glDrawArrays") + startingWith("glDrawElements") + startingWith("glDrawRangeElements") +
           startingWith("glMultiDraw") + startingWith("glCallList");
}
