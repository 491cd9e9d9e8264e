// osgDB loads this plugin when a file names one of our classes. Loading it loads the library, which registers the
// serializers and the reader.

#include "PluginExport.h"

#include <osgParticleLesson/Module.h>

/// Using the library keeps the linker from dropping it.
PLUGIN_EXPORT void osgParticleLessonUseLibrary() { osgParticleLesson::Module::getTypes(); }
