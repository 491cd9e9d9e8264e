#pragma once

/// The release of these headers, for `#if`. The build takes its version from here.
#define OSGPARTICLELESSON_VERSION_MAJOR 1
#define OSGPARTICLELESSON_VERSION_MINOR 0
#define OSGPARTICLELESSON_VERSION_PATCH 0
