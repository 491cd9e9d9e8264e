// osgDB loads this plugin by a script's extension. Loading it loads the importers, which register their reader.

#include <osgParticleLesson/Importers.h>

/// The name is the one that USE_OSGPLUGIN calls. Using the library keeps the linker from dropping it.
extern "C" void ENTRY_POINT() { osgParticleLesson::OsgParticleConverter(); }
