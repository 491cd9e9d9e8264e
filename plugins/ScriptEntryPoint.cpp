// osgDB loads this plugin by a script's extension. Loading it loads the importers, which register their reader.

#include "PluginExport.h"

#include <osgParticleLesson/Importers.h>

/// Using the library keeps the linker from dropping it.
PLUGIN_EXPORT void osgParticleLessonUseImporters() { osgParticleLesson::OsgParticleConverter(); }
