#include "OgrePeer.h"

#include <OgreControllerManager.h>
#include <OgreDefaultHardwareBufferManager.h>
#include <OgreLogManager.h>
#include <OgreMaterialManager.h>
#include <OgreParticle.h>
#include <OgreParticleSystem.h>
#include <OgreParticleSystemManager.h>
#include <OgreRoot.h>
#include <OgreSceneManager.h>
#include <OgreSceneNode.h>
#include <OgreScriptCompiler.h>

namespace tests {

namespace {

/// Ogre's managers are singletons, and stay until the program ends.
Ogre::SceneManager& startOgre() {
    (new Ogre::LogManager)->createLog("", true, false, true);
    auto* const root = new Ogre::Root("", "", "");
    new Ogre::DefaultHardwareBufferManager;
    new Ogre::ControllerManager;
    Ogre::MaterialManager::getSingleton().initialise();
    root->loadPlugin(OGRE_PLUGINS "/Plugin_ParticleFX");
    root->loadPlugin(OGRE_PLUGINS "/Codec_STBI");
    Ogre::ParticleSystemManager::getSingleton()._initialise();
    return *root->createSceneManager();
}

Ogre::SceneManager& ogreScene() {
    static Ogre::SceneManager& scene = startOgre();
    return scene;
}

} // namespace

struct OgrePeer::Parts {
    Ogre::ParticleSystem* system;
    Ogre::SceneNode* node;
};

OgrePeer::OgrePeer(const std::string& script, const std::string& system, const std::string& folder) {
    Ogre::SceneManager& scene = ogreScene();
    if (!folder.empty()) Ogre::ResourceGroupManager::getSingleton().addResourceLocation(folder, "FileSystem");
    Ogre::ParticleSystemManager::getSingleton().removeAllTemplates();
    std::string text = script;
    Ogre::DataStreamPtr stream = std::make_shared<Ogre::MemoryDataStream>(text.data(), text.size());
    Ogre::ScriptCompilerManager::getSingleton().parseScript(stream, Ogre::RGN_DEFAULT);
    static int serial = 0;
    _parts = std::make_unique<Parts>(Parts{scene.createParticleSystem(std::to_string(++serial), system),
                                           scene.getRootSceneNode()->createChildSceneNode()});
    _parts->node->attachObject(_parts->system);
}

OgrePeer::~OgrePeer() {
    ogreScene().destroyParticleSystem(_parts->system);
    ogreScene().destroySceneNode(_parts->node);
}

void OgrePeer::step() { _parts->system->_update(1.0F / 60.0F); }

std::vector<OgrePeer::Particle> OgrePeer::visibleParticles() const {
    std::vector<Particle> particles;
    for (Ogre::ParticleIterator all = _parts->system->_getIterator(); !all.end();) {
        const Ogre::Particle& each = *all.getNext();
        if (each.mParticleType == Ogre::Particle::Visual)
            particles.push_back({{each.mPosition.x, -each.mPosition.z, each.mPosition.y},
                                 {each.mColour.r, each.mColour.g, each.mColour.b, each.mColour.a},
                                 each.hasOwnDimensions() ? each.getOwnWidth() : _parts->system->getDefaultWidth()});
    }
    return particles;
}

} // namespace tests
