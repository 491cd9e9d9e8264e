#include "Heap.h"
#include "Rows.h"
#include "Stage.h"

#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/ParticleNode.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>

namespace bench {

namespace {

/// Counts allocations while one of our drawables draws.
struct CountingDraw : osg::Drawable::DrawCallback {
    void drawImplementation(osg::RenderInfo& info, const osg::Drawable* drawable) const override {
        const std::uint64_t before = heap::allocations();
        drawable->drawImplementation(info);
        allocations += heap::allocations() - before;
    }

    mutable std::uint64_t allocations = 0;
};

} // namespace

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
                     << "\nFormatVersion 1\neffect { osgParticleLesson::Effect {\nUniqueID " << 2 * part + 1
                     << "\nFormatVersion 1\nemitter { Rate; Drag }\n} }\n}\n";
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

void measureIdling() {
    const auto stopped = [](int alive) {
        Fountain fountain = ourFountain(alive);
        fountain.ours().stop();
        return fountain;
    };
    const auto bare = [](int) {
        const osg::ref_ptr group = new osg::Group;
        group->addUpdateCallback(new osg::NodeCallback);
        return Fountain{group, {}};
    };
    Stage ours(stopped, 100000, 1000);
    Stage theirs(bare, 0, 1000);
    printCost("update + cull, 1,000 finished effects", "empty groups with a callback",
              race({[&] { ours.updateAndCull(); }, [&] { theirs.updateAndCull(); }}, 8, 20), "");
}

void measureMemory() {
    constexpr int alive = 100000;
    const std::int64_t before = heap::bytesInUse();
    Stage stage(ourFountain, alive);
    stage.expectDrawThread();
    std::printf("| memory per particle, frames included | %.0f bytes | | | 128 at most |\n",
                static_cast<double>(heap::bytesInUse() - before) / alive);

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

void measureAllocations() {
    constexpr int frames = 600;
    const Fountain fountain = ourFountain(100000);
    const osg::ref_ptr draw = new CountingDraw;
    fountain.node->asGroup()->getChild(0)->asDrawable()->setDrawCallback(draw);
    particleTools::Offscreen offscreen(64, 48);
    offscreen.show(fountain.node);
    std::uint64_t inUpdate = 0;
    for (int frame = -frames; frame < frames; ++frame) {
        if (frame == 0) inUpdate = draw->allocations = 0;
        // An uneven frame rate, so that frames fall between steps.
        offscreen.viewer().advance((frame + frames) / 71.0);
        osg::NodeVisitor& visitor = *offscreen.viewer().getUpdateVisitor();
        visitor.setFrameStamp(offscreen.viewer().getFrameStamp());
        const std::uint64_t before = heap::allocations();
        fountain.node->accept(visitor);
        inUpdate += heap::allocations() - before;
        if (frame % 50 == 0) offscreen.viewer().renderingTraversals();
    }
    std::printf("| heap allocations in %d steady frames | %d | | | 0 |\n", frames,
                static_cast<int>(inUpdate + draw->allocations));
}

} // namespace bench
