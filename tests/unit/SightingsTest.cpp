#include "support/UpdatedScene.h"

#include <osgParticleLesson/Scene.h>
#include <osgParticleLesson/Surroundings.h>

#include <osg/LOD>

#include <random>

namespace tests {
namespace {

/// Per metre, in closed form for Marshall and Palmer's drops.
double extinctionOfRain(double rate) { return 0.3647e-3 * std::pow(rate, 0.63); }

TEST(Sightings, OfManyLinesAreThoseOfEachAloneAndTheirRangesAreWhereTheThresholdIsCrossed) {
    UpdatedScene scene;
    std::mt19937 random(2); // NOLINT(cert-msc32-c,cert-msc51-cpp): every run is the same
    std::uniform_real_distribution<double> any(-1.0, 1.0);
    for (int copy = 0; copy < 12; ++copy)
        scene.add(presetNode(copy % 3 == 0 ? "signalsmoke" : "smoke"), {20.0 * any(random), 20.0 * any(random), 0.0});
    const osg::ref_ptr detail = new osg::LOD;
    detail->addChild(presetNode("smoke"), 0.0F, 45.0F);
    scene.add(detail)->setMatrix(osg::Matrixd::scale(2, 2, 2) * osg::Matrixd::rotate(0.4, osg::X_AXIS));
    scene.add(presetNode("rain"));
    osg::MatrixTransform* const missile = scene.add(presetNode("missile"));
    scene.update(0.0);
    scene.play(
        5.0,
        [&](double time) {
            moveTo(*missile, {100.0 * (time - 3.0), 0.0, 8.0});
        },
        10.0);

    std::vector<LineOfSight> lines;
    lines.reserve(601);
    for (int index = 0; index < 600; ++index)
        lines.push_back({{60.0 * any(random), -70.0, 5.0},
                         {30.0 * any(random), 60.0, 8.0 + 8.0 * any(random)},
                         index % 3 == 0 ? 1e-5 : 0.5 + 0.45 * any(random)});
    lines.push_back({{}, {std::nan(""), 0, 0}, 0.5});
    const std::vector<Sighting> found = findTransmittances(*scene.root, lines);
    int ranged = 0;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const LineOfSight& line = lines[index];
        ASSERT_NEAR(found[index].transmittance, findTransmittance(*scene.root, line.from, line.to), 1.1e-3) << index;
        ASSERT_EQ(found[index].range.has_value(), found[index].transmittance < line.threshold) << index;
        if (!found[index].range || line.threshold < 0.01) continue;
        const auto upTo = [&](double metres) {
            return findTransmittance(*scene.root, line.from,
                                     line.from + (line.to - line.from) * (metres / (line.to - line.from).length()));
        };
        ASSERT_GE(upTo(found[index].range.value_or(0.0) - 0.01), line.threshold) << index;
        ASSERT_LT(upTo(found[index].range.value_or(0.0) + 0.01), line.threshold) << index;
        ++ranged;
    }
    EXPECT_GT(ranged, 100);
}

TEST(Sightings, RainAndSnowDimByTheirRatesBelowTheirCeilingsAndClearAfterAStop) {
    UpdatedScene scene;
    const osg::ref_ptr<ParticleNode> rain = presetNode("rain");
    scene.add(rain, {0, 0, 300});
    rain->setParameter("rate", 25.0);
    rain->setParameter("intensity", 2.0);
    rain->setParameter("ceiling", 1000.0);
    scene.update(0.0);
    const double extinction = extinctionOfRain(50.0);
    EXPECT_NEAR(findTransmittance(*scene.root, {1e5, 0, 2}, {1e5, 400, 2}), std::exp(-400.0 * extinction), 1e-3);
    EXPECT_NEAR(findTransmittance(*scene.root, {0, 0, 5000}, {0, 0, 900}), std::exp(-100.0 * extinction), 1e-3);
    EXPECT_EQ(findTransmittance(*scene.root, {0, 0, 1001}, {9e4, 0, 1001}), 1.0);
    const LineOfSight down{{0, 0, 3000}, {}, 0.1};
    EXPECT_NEAR(findTransmittances(*scene.root, {down}).at(0).range.value_or(0.0), 2000.0 + std::log(10.0) / extinction,
                0.5);

    scene.add(presetNode("snowfall"));
    scene.update(0.1);
    const double ofSnow = 10.4e-3 * std::pow(1.0 / 3.6, 0.78);
    EXPECT_NEAR(findTransmittances(*scene.root, {down}).at(0).range.value_or(0.0), std::log(10.0) / ofSnow, 0.5);
    rain->stop();
    scene.play(3.5, {}, 4.0);
    EXPECT_NEAR(findTransmittance(*scene.root, {}, {100, 0, 0}), std::exp(-100.0 * ofSnow), 1e-4);
}

TEST(Sightings, OnAGlobeALevelLineLeavesTheRainWhereTheGroundFallsAway) {
    UpdatedScene scene;
    setGlobe(*scene.root, osg::ref_ptr(new osg::EllipsoidModel));
    const osg::ref_ptr<ParticleNode> rain = presetNode("rain");
    rain->setParameter("rate", 0.01);
    rain->setParameter("ceiling", 100.0);
    scene.add(rain);
    scene.update(0.0);
    const osg::Vec3d eye(osg::WGS_84_RADIUS_EQUATOR, 0, 0);
    EXPECT_NEAR(findTransmittance(*scene.root, eye, eye + osg::Vec3d(0, 1e6, 0)),
                std::exp(-extinctionOfRain(0.01) * std::sqrt(200.0 * eye.x())), 1e-3);
}

TEST(Precipitation, DropsAndFlakesHaveThePublishedSizesAndSpeeds) {
    for (const double rate : {1.0, 50.0}) {
        const std::string fields =
            "rate " + std::to_string(rate) + "; perSecond 4000 }; Lifetime { seconds 1 }; capacity 20000";
        const std::vector<Particle> drops = particlesAt(parseEmitter("Precipitation { " + fields), 1.0);
        EXPECT_NEAR(drops.size(), 4000.0 * std::min(std::pow(rate / 4.0, 0.63), 3.0), 70.0);
        double sum = 0.0;
        for (const Particle& each : drops) {
            ASSERT_NEAR(each.velocity.z(), 10.3 * std::exp(-600.0 * each.size) - 9.65, 0.01);
            sum += each.size;
        }
        const double massWeightedMean = 4e-3 / (4.1 * std::pow(rate, -0.21));
        EXPECT_NEAR(sum / static_cast<double>(drops.size()), massWeightedMean, 0.04 * massWeightedMean);
    }
    for (const Particle& each : particlesAt(parseEmitter("Precipitation { kind snow; rate 2 }"), 0.5)) {
        const double meltedInCm = std::cbrt(0.017 * osg::square(100.0 * each.size));
        ASSERT_NEAR(each.velocity.z(), -2.07 * std::pow(meltedInCm, 0.31), 0.01);
    }
}

TEST(Precipitation, IntensityMultipliesTheRate) {
    const auto hashOf = [](double rate, double intensity) {
        Simulation simulation(presetNode("rain")->getEffect());
        simulation.setParameter("rate", rate);
        simulation.setParameter("intensity", intensity);
        simulation.seek(0.2);
        return simulation.getHash();
    };
    EXPECT_EQ(hashOf(1.0, 2.0), hashOf(2.0, 1.0));
    EXPECT_NE(hashOf(1.0, 2.0), hashOf(1.0, 1.0));
}

} // namespace
} // namespace tests
