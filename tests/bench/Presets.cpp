#include "Rows.h"

#include "Stage.h"
#include "support/DataPath.h"
#include "support/GlQuery.h"
#include "support/Presets.h"

#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/Scene.h>

#include <cstdio>

namespace bench {

namespace {

using namespace osgParticleLesson;

/// Counts the pixels that drawables draw, with GL's own query.
struct PixelCount : osg::Drawable::DrawCallback {
    void drawImplementation(osg::RenderInfo& info, const osg::Drawable* drawable) const override {
        pixels +=
            tests::countWithQuery(*info.getState(), GL_SAMPLES_PASSED_ARB, [&] { drawable->drawImplementation(info); });
    }

    mutable double pixels = 0.0;
};

} // namespace

void measurePresets() {
    constexpr int frames = 9;
    for (const std::string& name : tests::presetNames) {
        const osg::ref_ptr<ParticleNode> node = loadPreset(name);
        const double shown = node->getEffect()->get("previewTime").toNumber();
        particleTools::Offscreen offscreen(640, 480);
        offscreen.show(node);
        node->seek(shown);
        const double update = race({[&] { node->advance(1.0 / 60.0); }}, 1, frames)[0];
        node->seek(shown);
        const osg::ref_ptr flat = new ParticleNode(withoutLighting(*node->getEffect()));
        particleTools::Offscreen other(640, 480);
        other.show(flat);
        flat->seek(shown);
        const std::vector<double> drawing =
            race({[&] { offscreen.viewer().frame(0.0); }, [&] { other.viewer().frame(0.0); }}, 5, 3);

        const osg::ref_ptr count = new PixelCount;
        for (unsigned int child = 0; child < node->getNumChildren(); ++child)
            node->getChild(child)->asDrawable()->setDrawCallback(count);
        offscreen.viewer().frame(0.0);
        std::printf("| `%s`, %zu particles, overdraw %.2f | step %.2g ms, drawing %.2g ms | with flat light: %.2g ms | "
                    "costs %.2f× | 1.5× at most |\n",
                    name.c_str(), node->getSimulation().getCount(), count->pixels / (640.0 * 480.0), update, drawing[0],
                    drawing[1], drawing[0] / drawing[1]);
    }
}

void measureSeeking() {
    for (const auto& [name, life] : {std::pair("snow", 50.0), std::pair("fountain", 3.0)}) {
        const osg::ref_ptr<ParticleNode> node = loadPreset(name);
        const std::vector<double> times =
            race({[&] { node->seek(3600.0); }, [&, life = life] { node->seek(life); }}, 7, 1);
        printCost(std::string("seeking `") + name + "` to one hour", "ours to one life", times, "2× at most");
    }
}

} // namespace bench
