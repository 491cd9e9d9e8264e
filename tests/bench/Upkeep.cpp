#include "Rows.h"
#include "Stage.h"
#include "counters/Heap.h"
#include "support/DataPath.h"

#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/Scene.h>

#include <osgDB/ReadFile>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>

namespace bench {

void compareCreation() {
    constexpr int nodes = 1000;
    const Fountain loaded = ourFountain(100);
    osgParticleLesson::Effect* const effect = loaded.ours().getEffect();
    const auto many = [](const std::function<osg::ref_ptr<osg::Node>()>& make) {
        return [make] {
            std::vector<osg::ref_ptr<osg::Node>> made(nodes);
            std::generate(made.begin(), made.end(), make);
        };
    };
    printRatio("creating and destroying 1,000 nodes", "osgParticle",
               race({many([&] { return new osgParticleLesson::ParticleNode(effect); }),
                     many([] { return osgParticleFountain(100).node; })},
                    15, 1),
               "1×");
}

/// The peer is the same file with another seed each time, which must be compiled.
void measureReloading() {
    const std::string path = tests::dataPath("effects/fire.osgt");
    std::ifstream original(path);
    const std::string text(std::istreambuf_iterator<char>(original), {});
    const std::string other = (std::filesystem::temp_directory_path() / "particlebench.osgt").string();
    std::vector<osg::ref_ptr<osg::Node>> loaded;
    std::vector<double> times = race({[&] { loaded.push_back(osgDB::readRefNodeFile(path)); }}, 1, 1000);
    std::vector<double> compiling;
    for (int seed = 1; seed <= 41; ++seed) {
        std::ofstream(other) << std::string(text).insert(text.find("  eye"), "seed " + std::to_string(seed) + "\n");
        compiling.push_back(race({[&] { loaded.push_back(osgDB::readRefNodeFile(other)); }}, 1, 1)[0]);
    }
    std::filesystem::remove(other);
    if (std::count(loaded.begin(), loaded.end(), nullptr) > 0) throw std::runtime_error("cannot load " + path);
    std::sort(compiling.begin(), compiling.end());
    times.push_back(compiling[compiling.size() / 2]);
    printRatio("each of 1,000 loads of the fire", "a load that compiles", times, "5×");
}

void measureLoading() {
    const auto loadingOf = [](const std::string& extension, int parts) {
        const std::string path =
            (std::filesystem::temp_directory_path() / ("particlebench" + std::to_string(parts) + extension)).string();
        std::ofstream file(path);
        const bool isScript = extension == ".particle";
        if (!isScript)
            file << "#Ascii Scene\n#Version 161\n#Generator OpenSceneGraph 3.6.5\nosg::Group {\nUniqueID 1\nChildren "
                 << parts << " {\n";
        for (int part = 1; part <= parts; ++part) {
            if (isScript)
                file << "particle_system S" << part
                     << "\n{\nemitter Box\n{\nangle 9\n}\naffector Scaler\n{\nrate 1\n}\n}\n";
            else
                file << "osgParticleLesson::ParticleNode {\nUniqueID " << 2 * part
                     << "\nFormatVersion 3\neffect { osgParticleLesson::Effect {\nUniqueID " << 2 * part + 1
                     << "\nFormatVersion 3\nemitter { Rate; Drag }\n} }\n}\n";
        }
        file << (isScript ? "" : "}\n}\n");
        return [path] {
            if (!osgParticleLesson::loadFile(path, osg::ref_ptr(new osgDB::Options("allSystems"))).object)
                throw std::runtime_error("cannot load " + path);
            std::filesystem::remove(path);
        };
    };
    for (const std::string extension : {".osgt", ".particle"}) {
        loadingOf(extension, 1)();
        printCost("loading 1,000 effects from one " + extension, "ours for 100",
                  race({loadingOf(extension, 1000), loadingOf(extension, 100)}, 1, 1), "about 10×");
    }
}

namespace {

Fountain finishedFountain(int alive) {
    Fountain fountain = ourFountain(alive);
    fountain.ours().stop();
    return fountain;
}

/// A gun that waits for a spawn.
Fountain idleEffect(int /*alive*/) {
    const osg::ref_ptr<osgParticleLesson::ParticleNode> gun = workloads::loadPreset("muzzleflash");
    gun->setSpawnsOnly(true);
    return {gun, {}};
}

} // namespace

void measureIdling() {
    const auto bare = [](int) {
        const osg::ref_ptr group = new osg::Group;
        group->addUpdateCallback(new osg::NodeCallback);
        return Fountain{group, {}};
    };
    Stage theirs(bare, 0, 1000);
    for (const auto& [name, make] : {std::pair("finished", &finishedFountain), std::pair("idle", &idleEffect)}) {
        Stage ours(make, 100, 1000);
        printCost(std::string("a frame of 1,000 ") + name + " effects on moving transforms",
                  "empty groups with a callback",
                  race({[&] { ours.frameWithoutPixels(); }, [&] { theirs.frameWithoutPixels(); }}, 16, 10, doOtherWork),
                  "1.5× at most");
    }
}

void measureScaling() {
    Stage many(ourFountain, 100, 10000);
    Stage few(ourFountain, 100, 1000);
    Stage manyEmpty(noFountain, 0, 10000);
    Stage fewEmpty(noFountain, 0, 1000);
    printCost("a yard of 10,000 fountains", "ours for 1,000",
              {costsOf({&many, &manyEmpty}, 4)[0], costsOf({&few, &fewEmpty}, 8)[0]}, "12× at most");
    many.verifyAllAreDrawn();
}

void measureMemory() {
    constexpr int alive = 100000;
    Stage stage(ourFountain, alive);
    stage.useDrawThread();
    const std::int64_t playing = heap::bytesInUse();
    osgParticleLesson::findParticleNodes(stage.root()).at(0)->setEffect(nullptr);
    for (int frame = 0; frame < 4; ++frame) stage.frameWithoutPixels();
    std::printf("| memory per particle, with a draw thread's frames | %.0f bytes | | | 128 at most |\n",
                static_cast<double>(playing - heap::bytesInUse()) / alive);

    // The difference between two crowds leaves out what their nodes share, and the rounding up to slabs.
    const auto bytesOf = [](const FountainMaker& make, int copies, bool isOneNode) {
        const std::int64_t before = heap::bytesInUse();
        const osg::ref_ptr<osg::Node> model = make(100).node;
        const Stage crowd(workloads::makeField(
            [&] { return isOneNode ? model.get() : osg::clone(model.get(), osg::CopyOp::SHALLOW_COPY); }, {copies}));
        return static_cast<double>(heap::bytesInUse() - before);
    };
    const auto kilobytesOfEach = [&](const FountainMaker& make, bool isOneNode) {
        bytesOf(make, 1000, isOneNode);
        return (bytesOf(make, 3000, isOneNode) - bytesOf(make, 1000, isOneNode)) / 2e6;
    };
    const double ofTheHost = kilobytesOfEach(noFountain, true);
    for (const auto& [name, make] :
         {std::pair("a finished fountain", &finishedFountain), std::pair("an idle `muzzleflash`", &idleEffect)})
        std::printf(
            "| memory of a resting instance of %s | %.1f kB | with a node of its own: %.1f kB | | 4 kB at most |\n",
            name, kilobytesOfEach(make, true) - ofTheHost, kilobytesOfEach(make, false) - ofTheHost);

    const Fountain roomy = ourFountain(100);
    const osg::ref_ptr effect = osg::clone(roomy.ours().getEffect(), osg::CopyOp::DEEP_COPY_OBJECTS);
    effect->getEmitters()[0]->set("capacity", 1 << 24);
    const osg::ref_ptr first = new osgParticleLesson::ParticleNode(effect);
    const std::int64_t compiled = heap::bytesInUse();
    const osg::ref_ptr node = new osgParticleLesson::ParticleNode(effect);
    node->advance(10.0);
    std::printf("| memory of a node with 100 particles and room for 16 million | %.0f kB | | | |\n",
                static_cast<double>(heap::bytesInUse() - compiled) / 1000.0);
}

} // namespace bench
