#pragma once

#if defined(OSGPARTICLELESSON_STATIC)
#define OSGPARTICLELESSON_EXPORT
#elif defined(_WIN32) && defined(OSGPARTICLELESSON_LIBRARY)
#define OSGPARTICLELESSON_EXPORT __declspec(dllexport)
#elif defined(_WIN32)
#define OSGPARTICLELESSON_EXPORT __declspec(dllimport)
#else
#define OSGPARTICLELESSON_EXPORT __attribute__((visibility("default")))
#endif

#if defined(_WIN32) && !defined(OSGPARTICLELESSON_STATIC) && defined(OSGPARTICLELESSON_IMPORTERS_LIBRARY)
#define OSGPARTICLELESSON_IMPORTERS_EXPORT __declspec(dllexport)
#else
#define OSGPARTICLELESSON_IMPORTERS_EXPORT OSGPARTICLELESSON_EXPORT
#endif
