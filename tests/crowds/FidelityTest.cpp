// The default picture against the one that has every particle.

#include "pictures/Hosted.h"
#include "support/Presets.h"
#include "workloads/Settle.h"
#include "workloads/Staging.h"

namespace tests {
namespace {

/// A viewer that draws to floats, so that faint particles are not rounded away in either picture.
class FloatView : public Offscreen {
public:
    FloatView(osg::Group& root, int width, int height) : Offscreen(width, height), _root(root) {
        _image->allocateImage(width, height, 1, GL_RGBA, GL_FLOAT);
        _image->setInternalTextureFormat(GL_RGBA32F_ARB);
        viewer().getCamera()->setRenderTargetImplementation(osg::Camera::FRAME_BUFFER_OBJECT);
        viewer().getCamera()->attach(osg::Camera::COLOR_BUFFER, _image);
        viewer().setSceneData(&root);
    }

    /// The mean colour of each block of 8 by 8 pixels, as a display shows it.
    std::vector<osg::Vec3d> blocksAt(double time, double detail) {
        setDetail(*_root.getOrCreateStateSet(), detail);
        viewer().frame(time);
        const int columns = (_image->s() + 7) / 8;
        std::vector<osg::Vec3d> blocks(static_cast<std::size_t>(columns) * ((_image->t() + 7) / 8));
        const auto* pixel = reinterpret_cast<const float*>(_image->data());
        for (int y = 0; y < _image->t(); ++y)
            for (int x = 0; x < _image->s(); ++x, pixel += 4)
                for (int channel = 0; channel < 3; ++channel)
                    blocks[y / 8 * columns + x / 8][channel] += std::min(pixel[channel], 1.0F) / 64.0;
        return blocks;
    }

private:
    osg::Group& _root;
    osg::ref_ptr<osg::Image> _image = new osg::Image;
};

double sumOf(const osg::Vec3d& color) { return color.x() + color.y() + color.z(); }

double distanceOf(const osg::Vec3d& one, const osg::Vec3d& other) {
    return (std::abs(one.x() - other.x()) + std::abs(one.y() - other.y()) + std::abs(one.z() - other.z())) / 3.0;
}

/// Over the blocks that effects touch in either picture.
struct Comparison {
    Comparison(const std::vector<osg::Vec3d>& usual, const std::vector<osg::Vec3d>& whole,
               const std::vector<osg::Vec3d>& empty) {
        for (std::size_t index = 0; index < whole.size(); ++index) {
            if (std::max(distanceOf(usual[index], empty[index]), distanceOf(whole[index], empty[index])) < 0.25 / 255.0)
                continue;
            ++touched;
            meanError += 255.0 * distanceOf(usual[index], whole[index]);
            light += osg::Vec2d(sumOf(usual[index]), sumOf(whole[index]));
        }
        meanError /= std::max(touched, 1);
    }

    void expectFaithful(const std::string& what) const {
        EXPECT_LT(meanError, 4.0) << what;
        EXPECT_NEAR(light.x(), light.y(), 0.05 * light.y()) << what;
    }

    int touched = 0;
    double meanError = 0.0; ///< In 255ths.
    osg::Vec2d light;       ///< That of the usual picture, and of the whole one.
};

class PresetAtAnyDistance : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(, PresetAtAnyDistance, testing::ValuesIn(presetNames),
                         [](const auto& info) { return info.param; });

TEST_P(PresetAtAnyDistance, LooksAsItDoesWithEveryParticleAgainstTheSkyAndAgainstBlack) {
    const osg::ref_ptr<ParticleNode> node = workloads::loadPreset(GetParam());
    double time = node->getEffect()->get("previewTime").toNumber();
    double speed = 0.0;
    for (const auto& [name, crowd] : workloads::endlessPresets())
        if (name == GetParam()) std::tie(time, speed) = std::pair(crowd.settlingTime, crowd.speed);
    PreferredView view = findView(*node);
    const osg::ref_ptr root = new osg::Group;
    root->addChild(workloads::makeSun());
    root->addChild(node);
    node->setPlacementFunction([=](double at) { return osg::Matrixd::translate(0.0, speed * (at - time), 0.0); });
    node->advance(time);
    node->setPaused(true);

    // With odd sides, the effect's origin is not on the corner between four pixels.
    FloatView picture(*root, 257, 145);
    const osg::Vec3d away = view.eye - view.target;
    int touched = 0;
    for (const double distance : {1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 100.0})
        for (const osg::Vec4d& background : {osg::Vec4d(0.45, 0.62, 0.85, 1.0), osg::Vec4d(0.0, 0.0, 0.0, 1.0)}) {
            view.eye = view.target + away * distance;
            view.background = background;
            picture.setView(view);
            const std::vector<osg::Vec3d> whole = picture.blocksAt(0.0, INFINITY);
            const Comparison comparison(picture.blocksAt(0.0, 1.0), whole,
                                        {whole.size(), {background.r(), background.g(), background.b()}});
            comparison.expectFaithful(GetParam() + " at " + std::to_string(away.length() * distance) + " m on " +
                                      std::to_string(background.b()));
            touched += comparison.touched;
        }
    EXPECT_GT(touched, 20);
}

void expectFaithful(const workloads::Workload& workload, const std::string& what) {
    FloatView picture(*workload.root, workload.width, workload.height);
    picture.setView(workload.viewAt(0.0));
    const auto maskEffects = [&](osg::Node::NodeMask mask) {
        for (const osg::ref_ptr<ParticleNode>& node : findParticleNodes(*workload.root)) node->setNodeMask(mask);
    };
    picture.viewer().frame(0.0);
    workloads::settle(workload, picture, workload.settlingTime, 4.0);
    const std::vector<osg::Vec3d> usual = picture.blocksAt(workload.settlingTime, 1.0);
    const std::vector<osg::Vec3d> whole = picture.blocksAt(workload.settlingTime, INFINITY);
    maskEffects(0);
    const Comparison comparison(usual, whole, picture.blocksAt(workload.settlingTime, 1.0));
    EXPECT_GT(comparison.touched, 300) << what;
    comparison.expectFaithful(what);
}

TEST(TheField, LooksAsItDoesWithEveryParticle) {
    for (const auto& [name, crowd] : workloads::endlessPresets())
        if (name == "fire" || name == "smoke")
            expectFaithful(workloads::makeField([name = name] { return workloads::loadPreset(name); }, crowd), name);
}

/// A second frame at the same time builds all its shadows anew.
TEST(ShadowsInTurns, HardlyDifferFromFreshOnesAndFollowASeekOrACutAtOnce) {
    for (const char* const preset : {"smoke", "fire"}) {
        const workloads::Workload yard =
            workloads::makeYard([&] { return workloads::loadPreset(preset); }, {160, 12.0, 0.0, 4.0, 0.0, 20.0});
        FloatView picture(*yard.root, 320, 240);
        PreferredView view = yard.viewAt(0.0);
        view.eye *= 0.4;
        picture.setView(view);
        const std::vector<osg::Vec3d> empty = picture.blocksAt(0.0, 1.0);
        workloads::settle(yard, picture, 12.0, 4.0);
        double time = 12.0;
        const auto errorAfter = [&](const std::function<void()>& change) {
            picture.blocksAt(time += 1.0, 1.0);
            change();
            const std::vector<osg::Vec3d> late = picture.blocksAt(time + 0.05, 1.0);
            return Comparison(late, picture.blocksAt(time + 0.05, 1.0), empty).meanError;
        };
        EXPECT_THAT(errorAfter([] {}), testing::AllOf(testing::Gt(0.0), testing::Lt(0.5))) << preset;
        EXPECT_EQ(errorAfter([&] { findParticleNodes(*yard.root).at(7)->seek(3.0); }), 0.0) << preset;
        view.eye *= 0.5;
        EXPECT_EQ(errorAfter([&] { picture.setView(view); }), 0.0) << preset;
    }
}

TEST(TheBattle, LooksAsItDoesWithEveryParticle) {
    using View = workloads::BattleView;
    for (const View view : {View::Cockpit, View::Tower, View::Driver})
        expectFaithful(workloads::makeBattle(view), "view " + std::to_string(static_cast<int>(view)));
}

} // namespace
} // namespace tests
