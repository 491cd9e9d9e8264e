#pragma once

/// A linker drops a function that a plugin does not export, and with it the plugin's need of the library.
#ifdef _WIN32
#define PLUGIN_EXPORT extern "C" __declspec(dllexport)
#else
#define PLUGIN_EXPORT extern "C" __attribute__((visibility("default")))
#endif
