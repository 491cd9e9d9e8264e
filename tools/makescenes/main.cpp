// Writes data/scenes/ from the effects and from computed scenery: makescenes SOURCE_FOLDER

#include "makescenes/Scenery.h"

#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/Scene.h>

#include <osg/LOD>

#include <iostream>

namespace {

using namespace osgParticleLesson;

Diagnostics writeScene(const std::string& path, osg::Group& scene, const osg::BoundingSphere& subject,
                       const std::string& effectPath, const std::map<std::string, Value>& changes = {}) {
    const LoadResult loaded = loadFile(effectPath);
    auto* effect = dynamic_cast<Effect*>(loaded.object.get());
    if (!effect) return loaded.diagnostics;
    for (const auto& [name, value] : changes) effect->set(name, value);
    scene.addChild(makeNode(effect));

    // Viewers that know nothing of preferred views frame the root's bound, and a LOD is the stock node that can state
    // one.
    const osg::ref_ptr root = new osg::LOD;
    root->addChild(&scene, 0.0F, 1e9F);
    root->setCenter(subject.center());
    root->setRadius(subject.radius());
    root->setCullingActive(false);
    return saveFile(*root, path, osg::ref_ptr(new osgDB::Options("precision 6")));
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: makescenes SOURCE_FOLDER\n";
        return 2;
    }
    const std::string data = argv[1] + std::string("/data/");
    int status = 0;
    for (const Diagnostics& diagnostics :
         {writeScene(data + "scenes/fountain.osgt", *scenes::basinInAGarden(), {{0, 0, 2.4F}, 4.3F},
                     data + "effects/fountain.osgt",
                     {{"eye", osg::Vec3d(1, -13, 3.6)}, {"target", osg::Vec3d(0, 0, 1.9)}}),
          writeScene(data + "scenes/snow.osgt", *scenes::hillsAtDusk(), {{0, 5, 12}, 29}, data + "effects/snow.osgt"),
          writeScene(data + "scenes/splash.osgt", *scenes::crateAtNight(), {{0, 0, 2}, 9},
                     data + "../tools/makescenes/sparks.osgt")}) {
        if (diagnostics.empty()) continue;
        std::cerr << toString(diagnostics) << '\n';
        status = 1;
    }
    return status;
}
