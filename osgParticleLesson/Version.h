#pragma once

/// @file
/// The release of these headers, for `#if`. The build takes its version from here.

/// The first number of the release.
#define OSGPARTICLELESSON_VERSION_MAJOR 1
/// Rises with a release that adds something. The soname has the first two numbers.
#define OSGPARTICLELESSON_VERSION_MINOR 2
/// Rises with a release that only corrects.
#define OSGPARTICLELESSON_VERSION_PATCH 0
