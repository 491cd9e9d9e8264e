// Writes scenes from the effects and from computed scenery:
//   makescenes SOURCE_FOLDER               those of data/scenes/
//   makescenes SOURCE_FOLDER PRESET FILE   one preset in its setting, for the gallery; or 'showcase'

#include "makescenes/Scenery.h"

#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/Scene.h>

#include <osg/LOD>
#include <osgDB/WriteFile>

#include <iostream>
#include <stdexcept>

namespace {

using namespace osgParticleLesson;

osg::ref_ptr<Effect> load(const std::string& path, const std::map<std::string, Value>& changes = {}) {
    const LoadResult loaded = loadFile(path);
    osg::ref_ptr effect = dynamic_cast<Effect*>(loaded.object.get());
    if (!effect) throw std::runtime_error(toString(loaded.diagnostics));
    for (const auto& [name, value] : changes) effect->set(name, value);
    return effect;
}

void writeScene(const std::string& path, osg::Group& scene, const osg::BoundingSphere& subject,
                Effect* effect = nullptr) {
    if (effect) scene.addChild(makeNode(effect));

    // Viewers that know nothing of preferred views frame the root's bound, and a LOD is the stock node that can state
    // one.
    const osg::ref_ptr root = new osg::LOD;
    root->addChild(&scene, 0.0F, 1e9F);
    root->setCenter(subject.center());
    root->setRadius(subject.radius());
    root->setCullingActive(false);
    const Diagnostics diagnostics = saveFile(*root, path, osg::ref_ptr(new osgDB::Options("precision 6")));
    if (!diagnostics.empty()) throw std::runtime_error(toString(diagnostics));
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 2 && argc != 4) {
        std::cerr << "usage: makescenes SOURCE_FOLDER [PRESET FILE]\n";
        return 2;
    }
    const std::string effects = argv[1] + std::string("/data/effects/");
    if (argc == 4) {
        const std::string name = argv[2];
        const auto preset = [&](const std::string& each) { return load(effects + each + ".osgt"); };
        const osg::ref_ptr<osg::Group> scene =
            name == "showcase" ? scenes::showcase(preset) : scenes::presetInItsSetting(name, *preset(name));
        return hasErrors(saveFile(*scene, argv[3])) ? 1 : 0;
    }
    const std::string out = argv[1] + std::string("/data/scenes/");
    writeScene(out + "fountain.osgt", *scenes::basinInAGarden(), {{0, 0, 2.4F}, 4.3F},
               load(effects + "fountain.osgt", {{"eye", osg::Vec3d(1, -13, 3.6)}, {"target", osg::Vec3d(0, 0, 1.9)}}));
    writeScene(out + "snow.osgt", *scenes::hillsAtDusk(), {{0, 5, 12}, 29}, load(effects + "snow.osgt"));
    writeScene(out + "splash.osgt", *scenes::crateAtNight(), {{0, 0, 2}, 9},
               load(argv[1] + std::string("/tools/makescenes/sparks.osgt")));
    writeScene(
        out + "lorry.osgt",
        *scenes::lorryOnFire(*load(effects + "fire.osgt"), *load(effects + "smoke.osgt"), *load(effects + "dust.osgt")),
        {{0, 0, 7}, 19});
    if (hasErrors(saveFile(*scenes::rocket(), argv[1] + std::string("/data/models/rocket.osgt"),
                           osg::ref_ptr(new osgDB::Options("precision 6")))))
        return 1;
    return osgDB::writeImageFile(*scenes::flakePicture(), effects + "flake.png") ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
