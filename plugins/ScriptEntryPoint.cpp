// osgDB loads this plugin by a script's extension. Loading it loads the importers, which register their reader.

#include <osgParticleLesson/Importers.h>

/// Using the library keeps the linker from dropping it.
void useImporters() { osgParticleLesson::OsgParticleConverter(); }
