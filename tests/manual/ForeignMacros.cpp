// The public headers must compile after the macros of Qt, Windows and X11. Their dependencies come first, because those
// are not ours to fix.
#include <osg/CoordinateSystemNode>
#include <osg/Fog>
#include <osg/Geometry>
#include <osg/GraphicsContext>
#include <osg/NodeVisitor>
#include <osg/Texture2D>
#include <osgDB/Options>
#include <osgGA/GUIEventHandler>

#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#define emit @
#define signals @
#define slots @
#define near @
#define far @
#define None @
#define Bool @
#define min(a, b) @
#define max(a, b) @

#include <osgParticleLesson/Configurable.h>
#include <osgParticleLesson/CustomModule.h>
#include <osgParticleLesson/Diagnostic.h>
#include <osgParticleLesson/Effect.h>
#include <osgParticleLesson/EmitterConfig.h>
#include <osgParticleLesson/Export.h>
#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/Importers.h>
#include <osgParticleLesson/Lights.h>
#include <osgParticleLesson/Module.h>
#include <osgParticleLesson/ParticleDrawable.h>
#include <osgParticleLesson/ParticleEventHandler.h>
#include <osgParticleLesson/ParticleNode.h>
#include <osgParticleLesson/ParticleUpdateCallback.h>
#include <osgParticleLesson/Scene.h>
#include <osgParticleLesson/Simulation.h>
#include <osgParticleLesson/Statistics.h>
#include <osgParticleLesson/Surroundings.h>
#include <osgParticleLesson/Symbols.h>
#include <osgParticleLesson/Value.h>
#include <osgParticleLesson/Version.h>
