// What the presets promise of their looks.

#include "pictures/Hosted.h"
#include "support/Outdoors.h"
#include "support/Presets.h"

#include <osgDB/ReadFile>
#include <osgDB/WriteFile>

namespace tests {
namespace {

osg::ref_ptr<ParticleNode> presetNode(const std::string& name) {
    return new ParticleNode(loadEffect(dataPath("effects/" + name + ".osgt")));
}

/// Plays it along +Y, so that it is at the origin at that time.
void flyTo(ParticleNode& node, double speed, double time) {
    node.setPlacementFunction([=](double at) { return osg::Matrixd::translate(0.0, speed * (at - time), 0.0); });
    node.seek(time);
}

/// A strip of a picture that has 1,660 pixels to the radian, as one has that is 1,080 pixels and 36 degrees high.
class Strip : public Offscreen {
public:
    Strip(osg::Node* scene, const osg::Vec3d& eye, const osg::Vec3d& target, float light) : Offscreen(400, 200) {
        const osg::ref_ptr root = new osg::Group;
        root->addChild(scene);
        Sunlight sunlight;
        sunlight.direction = {0.5, 0.2, 0.8};
        if (light > 0.0F) setSunlight(*root->getOrCreateStateSet(), sunlight);
        setLight(*root->getOrCreateStateSet(), osg::Vec3f(1.0F, 1.0F, 1.0F) * light);
        viewer().setSceneData(root);
        setView({eye, target, osg::Z_AXIS, osg::RadiansToDegrees(200.0 / 1660.0)});
    }

    /// The light of each stretch of that many columns, for each column.
    std::vector<double> stretches(int columns) {
        const osg::ref_ptr<osg::Image> picture = capture(0.0);
        std::vector<double> lights(400 / columns, 0.0);
        for (int x = 0; x < static_cast<int>(lights.size()) * columns; ++x)
            for (int y = 0; y < 200; ++y) lights[x / columns] += pixelAt(*picture, x, y).y() / columns;
        return lights;
    }
};

double evennessOf(const std::vector<double>& lights) {
    return *std::min_element(lights.begin(), lights.end()) / *std::max_element(lights.begin(), lights.end());
}

TEST(PresetTrails, AreEvenAtAnySpeedAndDistance) {
    for (const auto& [name, age] :
         {std::pair("missile", 3.0), std::pair("contrail", 8.0), std::pair("smoketrail", 5.0)})
        for (const double speed : {100.0, 300.0, 1200.0}) {
            const osg::ref_ptr<ParticleNode> node = presetNode(name);
            flyTo(*node, speed, 20.0);
            Strip strip(node, {1, 0, 0}, {}, 1.0F);
            for (const double distance : {400.0, speed * age * 3.0}) {
                const osg::Vec3d middle(0.0, -speed * age, 0.0);
                strip.viewer().getCamera()->setViewMatrixAsLookAt(middle + osg::Vec3d(distance, 0, 0), middle,
                                                                  osg::Z_AXIS);
                EXPECT_GT(evennessOf(strip.stretches(4)), 0.4)
                    << name << " at " << speed << " m/s from " << distance << " m";
            }
        }
}

TEST(PresetTrails, AContrailLastsTenMinutesAndShowsFromFiftyKilometres) {
    const osg::ref_ptr<ParticleNode> node = presetNode("contrail");
    ASSERT_TRUE(node->setParameter("seconds", 600.0));
    flyTo(*node, 250.0, 620.0);
    EXPECT_LT(node->getSimulation().getCount(), 750U);
    for (const double age : {40.0, 300.0, 500.0}) {
        Strip strip(node, {50000.0, -250.0 * age, -9000.0}, {0.0, -250.0 * age, 0.0}, 1.0F);
        const std::vector<double> lights = strip.stretches(4);
        EXPECT_GT(*std::min_element(lights.begin(), lights.end()), 0.5) << age;
    }
}

TEST(PresetTrails, StayWhenTheirSourceIsTurnedDown) {
    for (const char* const name : {"missile", "contrail", "smoketrail", "wingvortex", "poolfire"}) {
        const osg::ref_ptr<ParticleNode> node = presetNode(name);
        const bool flies = name != std::string("poolfire");
        flyTo(*node, flies ? 200.0 : 0.0, 20.0);
        const osg::Vec3d middle = flies ? osg::Vec3d(0.0, -150.0, 0.0) : osg::Vec3d(0.0, 0.0, 150.0);
        Strip strip(node, middle + osg::Vec3d(500.0, 0.0, 0.0), middle, 1.0F);
        const double before = Light(*strip.capture(0.0)).total;
        node->setParameter("intensity", 0.0);
        node->setParameter("smoke", 0.0);
        EXPECT_NEAR(Light(*strip.capture(0.02)).total / before, 1.0, 0.1) << name;
    }
}

TEST(PresetFlames, ArePointsOfLightFromFiveKilometresAtNight) {
    for (const char* const name : {"missile", "flares", "fire", "exhaust", "poolfire", "muzzleflash", "explosion"}) {
        const osg::ref_ptr<ParticleNode> node = presetNode(name);
        node->seek(std::min(node->getEffect()->get("previewTime").toNumber(), 3.0));
        const osg::ref_ptr<osg::Image> picture = Strip(node, {0.0, -5000.0, 0.0}, {}, 0.0F).capture(0.0);
        double brightest = 0.0;
        for (int pixel = 0; pixel < 400 * 200; ++pixel)
            brightest = std::max(brightest, pixelAt(*picture, pixel % 400, pixel / 400).x());
        EXPECT_GT(brightest, 0.8) << name;
    }
}

std::vector<Particle> particlesOf(const ParticleNode& node, const std::string& emitter) {
    std::vector<Particle> own;
    for (const Particle& each : node.getSimulation().getParticles())
        if (node.getEffect()->getEmitters()[each.emitter]->getName() == emitter) own.push_back(each);
    return own;
}

TEST(PresetFlames, ALargerFireIsSquatter) {
    const auto heightOf = [](double size) {
        const osg::ref_ptr<ParticleNode> node = presetNode("fire");
        node->setParameter("size", size);
        double sum = 0.0;
        for (int sample = 0; sample < 8; ++sample) {
            node->seek(5.0 + 2.0 * sample);
            sum += momentsOf(particlesOf(*node, "flames")).mean.z();
        }
        return sum;
    };
    EXPECT_NEAR(std::log(heightOf(5.0) / heightOf(1.0)) / std::log(5.0), 0.7, 0.07);
}

TEST(PresetFlames, AnExplosionRaisesDustAndSmouldersOnlyNearTheGround) {
    for (const double height : {0.0, 4.0, 60.0}) {
        const osg::ref_ptr<ParticleNode> node = presetNode("explosion");
        const osg::ref_ptr outdoors = new particleTools::Outdoors;
        outdoors->setSurface(particleTools::Outdoors::Surface::Ground);
        outdoors->follow({}, -height);
        outdoors->addChild(node);
        Offscreen view(8, 8);
        view.viewer().setSceneData(outdoors);
        for (int frame = 0; frame <= 4; ++frame) view.viewer().frame(0.25 * frame);
        const std::vector<Particle> dust = particlesOf(*node, "dust");
        EXPECT_EQ(dust.size(), height < 10.0 ? 52U : 0U) << height;
        if (!dust.empty()) EXPECT_NEAR(momentsOf(dust).mean.z(), 0.6 - height, 0.4);
        for (int frame = 5; frame <= 60; ++frame) view.viewer().frame(0.25 * frame);
        EXPECT_EQ(particlesOf(*node, "stem").empty(), height > 10.0) << height;
    }
}

TEST(PresetFlames, AWildfireBurnsEvenlyAlongTheLineThatTheHostGives) {
    const osg::ref_ptr<ParticleNode> node = presetNode("wildfire");
    node->advance(2.0);
    const std::size_t smoke = particlesOf(*node, "smoke").size();
    const std::array along{0.0, 5.0, 10.0, 300.0, 300.0, 320.0, 900.0, 1000.0};
    for (std::size_t point = 0; point < along.size(); ++point)
        ASSERT_TRUE(
            node->setVectorParameter("p" + std::to_string(point), {along.at(point), 500.0, 0.1 * along.at(point)}));
    node->advance(3.0);
    const std::vector<Particle> flames = particlesOf(*node, "flames");
    const Moments moments = momentsOf(flames);
    EXPECT_TRUE(isNear(moments.mean, {500.0, 500.0, 51.0}, 25.0));
    EXPECT_NEAR(moments.spread.x(), 1000.0 / std::sqrt(12.0), 15.0);
    EXPECT_LT(moments.spread.y(), 2.0);
    const std::vector<Particle> later = particlesOf(*node, "smoke");
    EXPECT_EQ(std::count_if(later.begin(), later.end(), [](const Particle& each) { return each.position.y() < 100.0; }),
              smoke);
}

TEST(PresetDust, ARotorsWashHidesAllRoundFromInside) {
    const osg::ref_ptr<ParticleNode> node = presetNode("rotorwash");
    node->setParameter("intensity", 2.0);
    node->seek(10.0);
    for (int step = 0; step < 12; ++step) {
        const osg::Vec3d way(std::cos(step * osg::PI / 6.0), std::sin(step * osg::PI / 6.0), 0.0);
        EXPECT_LT(findTransmittance(*node, {0.0, 0.0, 3.0}, osg::Vec3d(0.0, 0.0, 3.0) + way * 100.0), 0.05) << step;
    }
}

/// The mean colour of each block of 4 by 4 pixels, which drivers agree on.
std::vector<osg::Vec3d> blocksOf(const osg::Image& picture) {
    std::vector<osg::Vec3d> blocks(static_cast<std::size_t>(picture.s() / 4) * (picture.t() / 4));
    for (int y = 0; y < picture.t(); ++y)
        for (int x = 0; x < picture.s(); ++x) {
            const osg::Vec4 color = picture.getColor(x, y);
            blocks[y / 4 * (picture.s() / 4) + x / 4] += osg::Vec3d(color.r(), color.g(), color.b()) / 16.0;
        }
    return blocks;
}

double distanceOf(const osg::Image& one, const osg::Image& other) {
    const std::vector<osg::Vec3d> first = blocksOf(one);
    const std::vector<osg::Vec3d> second = blocksOf(other);
    double sum = 0.0;
    for (std::size_t block = 0; block < first.size(); ++block) sum += (first[block] - second.at(block)).length();
    return sum;
}

using PresetPictures = testing::TestWithParam<std::string>;

/// With OSGPARTICLELESSON_NEW_REFERENCES set, it writes the references. Look at them before you commit them.
TEST_P(PresetPictures, AreThoseOfTheReferences) {
    const std::map<std::string, double> speeds{
        {"missile", 300.0}, {"contrail", 250.0}, {"smoketrail", 150.0}, {"wingvortex", 150.0}, {"flares", 25.0},
        {"bowspray", 10.0}, {"shipwake", 12.0},  {"wheeldust", 9.0},    {"tyresmoke", 8.0},    {"roadspray", 28.0}};
    const TemporaryFolder folder;
    const LoadResult loaded =
        loadFile(folder.write("alone.osgt", readText(dataPath("effects/" + GetParam() + ".osgt"))));
    ASSERT_EQ(toString(loaded.diagnostics), "");
    const osg::ref_ptr<ParticleNode> node = findParticleNodes(*makeNode(loaded.object)).at(0);
    const osg::ref_ptr root = new osg::Group;
    root->addChild(node);
    Sunlight sunlight;
    sunlight.direction = {0.5, -0.4, 0.77};
    setSunlight(*root->getOrCreateStateSet(), sunlight);
    Offscreen view(160, 120);
    view.show(root);
    const auto pictureAt = [&](double intensity) {
        EXPECT_TRUE(node->setParameter("intensity", intensity));
        flyTo(*node, speeds.count(GetParam()) > 0 ? speeds.at(GetParam()) : 0.0,
              node->getEffect()->get("previewTime").toNumber());
        return view.capture(0.0);
    };
    const osg::ref_ptr<osg::Image> picture = pictureAt(1.0);
    const std::string path = dataPath("../tests/references/" + GetParam() + ".png");
    if (std::getenv("OSGPARTICLELESSON_NEW_REFERENCES")) ASSERT_TRUE(osgDB::writeImageFile(*picture, path));
    const osg::ref_ptr<osg::Image> reference = osgDB::readRefImageFile(path);
    ASSERT_TRUE(reference);

    // The error is measured against all that the preset adds to the picture.
    const osg::ref_ptr<osg::Image> empty = pictureAt(0.0);
    EXPECT_LT(distanceOf(*picture, *reference), 0.06 * distanceOf(*reference, *empty));
    node->setNodeMask(0);
    EXPECT_EQ(largestDifference(*empty, *view.capture(0.0)), 0);
    EXPECT_EQ(toString(node->getDiagnostics()), "");
}

INSTANTIATE_TEST_SUITE_P(, PresetPictures, testing::ValuesIn(presetNames), [](const auto& info) { return info.param; });

} // namespace
} // namespace tests
