#pragma once

/// The linker drops a function that a plugin does not export, and then the plugin's dependency on the library too.
#ifdef _WIN32
#define PLUGIN_EXPORT extern "C" __declspec(dllexport)
#else
#define PLUGIN_EXPORT extern "C" __attribute__((visibility("default")))
#endif
