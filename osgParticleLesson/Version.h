#pragma once

/// @file
/// The release of these headers, for `#if`. The build takes its version from here.

/// The first number of the release, which is also the soname's.
#define OSGPARTICLELESSON_VERSION_MAJOR 1
/// Rises with a release that adds something.
#define OSGPARTICLELESSON_VERSION_MINOR 1
/// Rises with a release that only corrects.
#define OSGPARTICLELESSON_VERSION_PATCH 0
