// osgDB loads this plugin when a file names one of our classes. Loading it loads the library, which registers the
// serializers and the reader.

#include <osgParticleLesson/Module.h>

/// The name is the one that USE_OSGPLUGIN(osgparticlelesson) calls. Using the library keeps the linker from dropping
/// it.
extern "C" void ENTRY_POINT() { osgParticleLesson::Module::getTypes(); }
