// Preloaded into a program, it has the real EGL give NVIDIA's name, which Qt looks for.

#include <dlfcn.h>

extern "C" __attribute__((visibility("default"))) const char* eglQueryString(void* display, int name) {
    constexpr int vendor = 0x3053;
    static const auto real =
        reinterpret_cast<const char* (*)(void*, int)>(dlsym(dlopen("libEGL.so.1", RTLD_NOW), "eglQueryString"));
    return name == vendor ? "NVIDIA" : real(display, name);
}
