#include "support/UpdatedScene.h"

#include <osgParticleLesson/Surroundings.h>

#include <random>

namespace tests {
namespace {

/// Particles that move with the air.
const std::string tracers = "space world; Lifetime { seconds 100 }; Drag { linear 1000 }\n";

osg::ref_ptr<WindField> shearOf(double perMetre) {
    return new WindField({{0.0, {}}, {100.0, {100.0 * perMetre, 0, 0}}});
}

/// East is the longitude, north the latitude and up the height in km, from 10 degrees west to 10 east.
WindGrid coordinateGrid() {
    WindGrid grid{true, {350.0, 10.0, 3}, {60.0, -20.0, 2}, {9000.0F, 0.0F}, {}, {}};
    for (const float height : grid.heights)
        for (const float latitude : {60.0F, 40.0F})
            for (const float longitude : {-10.0F, 0.0F, 10.0F})
                grid.velocities.emplace_back(longitude, latitude, height / 1000.0F);
    return grid;
}

TEST(WindField, InterpolatesLayersInAnyOrderAndHoldsBeyondThem) {
    const osg::ref_ptr field = new WindField({{1000.0, {0, 10, 0}}, {0.0, {4, 0, 0}}, {100.0, {8, 0, 1}}});
    for (const auto& [height, wind] :
         std::map<double, osg::Vec3d>{{-50, {4, 0, 0}}, {25, {5, 0, 0.25}}, {550, {4, 5, 0.5}}, {1e5, {0, 10, 0}}})
        EXPECT_TRUE(isNear(field->sample({7, 7, height}), wind, 1e-5)) << height;
    EXPECT_EQ(field->getLayers().at(1).height, 100.0);
    EXPECT_TRUE(field->covers({1e7, 0, 0}));
}

TEST(WindField, GivesEachPointOfAnyGridItsOwnValueAndNeverLeavesTheirRange) {
    std::mt19937 random(5); // NOLINT(cert-msc32-c,cert-msc51-cpp): every run is the same
    std::uniform_real_distribution<float> any(-20.0F, 20.0F);
    for (int round = 0; round < 60; ++round) {
        const auto upTo = [&](unsigned int most) { return 1 + static_cast<unsigned int>(random() % most); };
        WindGrid grid{round % 2 == 0,
                      {any(random), round % 3 == 0 ? -2.0 : 3.0, upTo(5)},
                      {any(random), -1.5, upTo(4)},
                      {},
                      {},
                      {}};
        for (unsigned int slices = upTo(3); grid.times.size() < slices;)
            grid.times.push_back(osg::square(1.0 + static_cast<double>(grid.times.size())));
        const unsigned int levels = upTo(9);
        std::vector<std::pair<osg::Vec3d, double>> places;
        for (const double time : grid.times)
            for (unsigned int point = 0; point < levels * grid.x.count * grid.y.count; ++point) {
                const unsigned int row = point / grid.x.count;
                const unsigned int level = row / grid.y.count;
                grid.heights.push_back(static_cast<float>(level) * 30.0F + 3.0F * any(random));
                grid.velocities.emplace_back(any(random), any(random), any(random));
                places.push_back({{grid.x.first + grid.x.step * (point % grid.x.count),
                                   grid.y.first + grid.y.step * (row % grid.y.count), grid.heights.back()},
                                  time});
            }
        const osg::ref_ptr field = new WindField(grid);
        for (std::size_t index = 0; index < places.size(); ++index) {
            ASSERT_TRUE(isNear(field->sample(places[index].first, places[index].second), grid.velocities[index], 0.02))
                << round;
            ASSERT_LE(std::abs(field->sample({any(random), any(random), 9.0 * any(random)}, any(random)).x()), 20.0);
        }
    }
}

TEST(WindField, JoinsUpRoundTheGlobeAndFillsMissingValuesFromTheirNeighbours) {
    const float none = std::nanf("");
    const osg::ref_ptr field = new WindField(
        WindGrid{true,
                 {0.0, 90.0, 4},
                 {0.0, 1.0, 1},
                 {0.0F, 100.0F},
                 {},
                 {{none, 0, 0}, {2, 0, 0}, {none, 0, 0}, {2, 0, 0}, {6, 0, 0}, {2, 0, 0}, {none, 0, 0}, {2, 0, 0}}});
    EXPECT_NEAR(field->sample({-45, 0, 100}).x(), 4.0, 1e-5);
    EXPECT_NEAR(field->sample({315, 0, 100}).x(), 4.0, 1e-5);
    EXPECT_NEAR(field->sample({0, 0, 0}).x(), 6.0, 1e-5);
    EXPECT_NEAR(field->sample({180, 0, 0}).x(), 2.0, 1e-5);
    EXPECT_TRUE(field->covers({-1, 0, 0}));
    EXPECT_FALSE(field->covers({180, 0, 0}));
    EXPECT_FALSE(field->covers({0, 5, 0}));
}

TEST(WindField, RefusesBadDataAndStaysAsItWas) {
    const osg::ref_ptr<WindField> field = shearOf(1.0);
    const auto refusalOf = [&](void (*spoil)(WindGrid&)) {
        WindGrid grid = coordinateGrid();
        spoil(grid);
        return toString(field->setGrid(grid));
    };
    EXPECT_THAT(refusalOf([](WindGrid& grid) { grid.velocities.pop_back(); }), HasSubstr("no whole number of levels"));
    EXPECT_THAT(refusalOf([](WindGrid& grid) { grid.heights.pop_back(); }), HasSubstr("one for each of its 2 levels"));
    EXPECT_THAT(refusalOf([](WindGrid& grid) { grid.x.count = 0; }), HasSubstr("no points"));
    EXPECT_THAT(refusalOf([](WindGrid& grid) { grid.y.step = 40.0; }), HasSubstr("beyond the poles"));
    EXPECT_THAT(refusalOf([](WindGrid& grid) { grid.velocities[3].y() = 9.999e20F; }), HasSubstr("velocity 3"));
    EXPECT_THAT(refusalOf([](WindGrid& grid) { grid.heights.assign(2, std::nanf("")); }), HasSubstr("missing"));
    EXPECT_THAT(toString(field->setLayers({{0.0, {std::nan(""), 0, 0}}})), HasSubstr("layer 0"));
    EXPECT_EQ(field->sample({0, 0, 7}).x(), 7.0);
}

TEST(Wind, ShearsAColumnByTheClosedFormInAnySpaceAndWithLongSteps) {
    for (const char* form : {"", "space local", "step 0.1", "PlaneCollider { center 0 0 -5 }"}) {
        const std::string own = std::string(form) == "space local" ? tracers.substr(tracers.find(';') + 1) : tracers;
        Simulation simulation(parseEmitter(own + "Burst { count 40 }; LineShape { from 0 0 0; to 0 0 40 }\n" + form));
        simulation.setPlacement(osg::Matrixd::translate(5000, 0, 30));
        simulation.setWindField(shearOf(0.1));
        simulation.advanceTo(10.0);
        for (Particle each : simulation.getParticles()) {
            if (std::string(form) == "space local") each.position += osg::Vec3d(5000, 0, 30);
            ASSERT_NEAR(each.position.x() - 5000.0, each.position.z(), 0.012 * each.position.z()) << form;
        }
    }
}

TEST(Wind, AGridBlendsItsTimesByTheHostsClockWheneverANodeStarts) {
    UpdatedScene scene;
    const osg::ref_ptr field = new WindField(WindGrid{false, {}, {}, {0.0F}, {0.0, 20.0}, {{0, 0, 0}, {0, 20, 0}}});
    field->setStartTime(100.0);
    setWindField(*scene.root, field);
    scene.update(105.0);
    const osg::ref_ptr node = new ParticleNode(parseEmitter(tracers + "Burst { count 1 }"));
    scene.add(node);
    scene.play(2.0);
    EXPECT_NEAR(node->getSimulation().getParticles().at(0).velocity.y(), 7.0, 0.05);
    node->setPaused(true);
    scene.play(3.0);
    node->setPaused(false);
    scene.play(1.0);
    EXPECT_NEAR(node->getSimulation().getParticles().at(0).velocity.y(), 11.0, 0.05);
}

TEST(Wind, OnAGlobeEachParticleFeelsItsOwnEastNorthAndUp) {
    const osg::ref_ptr earth = new osg::EllipsoidModel;
    for (const bool spawns : {false, true}) {
        UpdatedScene scene;
        setGlobe(*scene.root, earth);
        setWindField(*scene.root, new WindField(coordinateGrid()));
        const osg::ref_ptr node = new ParticleNode(
            parseEmitter(tracers + "Burst { count 200 }; BoxShape { size 6e5 6e5 0 }; FollowGlobe { }"));
        osg::Matrixd site;
        earth->computeLocalToWorldTransformFromLatLongHeight(osg::DegreesToRadians(50.0), osg::DegreesToRadians(-1.0),
                                                             3000.0, site);
        scene.add(node)->setMatrix(site);
        if (spawns) node->spawn({{1e5, 0, 0}});
        scene.update(0.0);
        scene.play(0.1);
        const std::vector<Particle> particles = node->getSimulation().getParticles();
        ASSERT_EQ(particles.size(), spawns ? 400U : 200U);
        for (const Particle& each : particles) {
            osg::Vec3d place;
            earth->convertXYZToLatLongHeight(each.position.x(), each.position.y(), each.position.z(), place.y(),
                                             place.x(), place.z());
            earth->computeLocalToWorldTransformFromLatLongHeight(place.y(), place.x(), 0.0, site);
            ASSERT_TRUE(isNear(
                osg::Matrixd::transform3x3(site, each.velocity),
                {osg::RadiansToDegrees(place.x()), osg::RadiansToDegrees(place.y()), std::max(place.z(), 0.0) / 1000.0},
                0.01));
            ASSERT_TRUE(spawns || std::abs(place.z() - 3000.0) < 2.0) << place.z();
        }
    }
}

TEST(Wind, OnAGlobeHeightsAndLocalGridsKeepCentimetres) {
    const osg::ref_ptr earth = new osg::EllipsoidModel;
    UpdatedScene scene;
    setGlobe(*scene.root, earth);
    const osg::ref_ptr field = new WindField(WindGrid{
        false, {0.0, 10.0, 2}, {}, {0.0F, 10.0F}, {}, {{0, 0, 0}, {0, 0.1F, 0}, {0.1F, 0, 0}, {0.1F, 0.1F, 0}}});
    field->setOrigin({151.0, -34.0, 0.0});
    setWindField(*scene.root, field);
    osg::Matrixd site;
    earth->computeLocalToWorldTransformFromLatLongHeight(osg::DegreesToRadians(-34.0), osg::DegreesToRadians(151.0),
                                                         0.0, site);
    const osg::ref_ptr node =
        new ParticleNode(parseEmitter(tracers + "Burst { count 50 }; BoxShape { center 5 0 5; size 9 9 9 }"));
    scene.add(node)->setMatrix(site);
    scene.update(0.0);
    scene.play(0.05);
    for (const Particle& each : node->getSimulation().getParticles()) {
        const osg::Vec3d place = each.position * osg::Matrixd::inverse(site);
        ASSERT_TRUE(isNear(osg::Matrixd::transform3x3(site, each.velocity) * 100.0, {place.z(), place.x(), 0.0}, 0.03));
    }
}

TEST(Wind, AFlatSceneLiesAtItsOriginInAGeographicGridAndTheNearestWindCounts) {
    UpdatedScene scene;
    const osg::ref_ptr field = new WindField(coordinateGrid());
    field->setOrigin({2.0, 45.0, 1000.0});
    const osg::ref_ptr node = new ParticleNode(parseEmitter(tracers + "Burst { count 1 }"));
    osg::MatrixTransform& mover = *scene.add(node, {78847.0, 111132.0, 500.0});
    const auto felt = [&] {
        scene.play(0.05);
        return osg::Vec3d(node->getSimulation().getParticles().at(0).velocity);
    };
    setWindField(*scene.root, field);
    EXPECT_TRUE(isNear(felt(), {3.0, 46.0, 1.5}, 0.002));
    setWind(mover, {1, 0, 0});
    EXPECT_TRUE(isNear(felt(), {1, 0, 0}, 1e-4));
    setWindField(mover, shearOf(0.2));
    EXPECT_FALSE(getWind(mover));
    EXPECT_TRUE(isNear(felt(), {20, 0, 0}, 1e-4));
    setWindField(mover, nullptr);
    EXPECT_TRUE(isNear(felt(), {3.0, 46.0, 1.5}, 0.002));
}

TEST(Wind, ChangesOfAFieldTakeNoExtraStepsAndAreReplayed) {
    for (const bool repeatsChanges : {false, true}) {
        UpdatedScene scene;
        const osg::ref_ptr<ParticleNode> node = presetNode("smoke");
        node->setHistoryLength(60.0);
        scene.add(node);
        const osg::ref_ptr<WindField> field = shearOf(0.3);
        const auto blow = [&](double time) {
            const long frame = std::lround(time * 60.0);
            if (frame == 30) setWindField(*scene.root, field);
            if (frame == 60) field->setLayers({{0.0, {0, 4, 0}}, {9.0, {-3, 0, 0}}});
            if (frame == 90) setWindField(*scene.root, shearOf(-0.5));
            if (frame == 150) setWind(*scene.root, {0, 1, 0});
        };
        scene.update(0.0);
        std::vector<std::uint64_t> hashes;
        for (int stretch = 0; stretch < 4; ++stretch) {
            scene.play(0.75, [&](double time) {
                blow(time);
                EXPECT_TRUE(node->getSimulation().isExact());
            });
            hashes.push_back(node->getSimulation().getHash());
        }
        EXPECT_NE(hashes[0], hashAt(node->getEffect(), 0.75));
        for (int frame = 0; frame < 20; ++frame) scene.update(0.75);
        EXPECT_EQ(node->getSimulation().getHash(), hashes[0]);
        for (int stretch = 1; stretch < 4; ++stretch) {
            scene.play(0.75, repeatsChanges ? blow : std::function<void(double)>());
            EXPECT_EQ(node->getSimulation().getHash(), hashes[stretch]) << repeatsChanges << stretch;
        }
    }
}

TEST(Wind, IsSavedWithItsSceneInEachFormat) {
    const TemporaryFolder folder;
    WindGrid grid = coordinateGrid();
    grid.velocities[0].x() = grid.velocities[6].x() = std::nanf("");
    const osg::ref_ptr field = new WindField(grid);
    field->setName("forecast");
    field->setOrigin({1.123456789, 50.0, 3.0});
    field->setStartTime(1e9 + 0.5);
    const osg::ref_ptr root = new osg::Group;
    root->addChild(new osg::Group);
    setWindField(*root, field);
    setWindField(*root->getChild(0), shearOf(0.1));
    for (const char* name : {"scene.osgt", "scene.osgb", "scene.osgx"}) {
        ASSERT_EQ(toString(saveFile(*root, folder / name)), "");
        const LoadResult loaded = loadFile(folder / name);
        ASSERT_EQ(toString(loaded.diagnostics), "");
        const WindField* const back = getWindField(*loaded.object->asNode());
        ASSERT_TRUE(back) << name;
        EXPECT_EQ(back->getName(), "forecast");
        EXPECT_EQ(back->getOrigin(), field->getOrigin());
        EXPECT_EQ(back->getStartTime(), field->getStartTime());
        EXPECT_EQ(back->sample({-7, 53, 1234}), field->sample({-7, 53, 1234}));
        EXPECT_FALSE(back->covers({-10, 60, 0}));
        EXPECT_EQ(getWindField(*loaded.object->asNode()->asGroup()->getChild(0))->getLayers().at(1).velocity.x(), 10.0);
    }
    const std::string head = "#Ascii Object\n#Version 161\n#Generator OpenSceneGraph "
                             "3.6.5\n\nosgParticleLesson::WindField {\nUniqueID 1\nFormatVersion 3\n";
    EXPECT_THAT(toString(loadWindField(folder.write("bad.osgt", head + "layer 0 1 2 3\nlayer 5 1 2\n}")).diagnostics),
                HasSubstr(":9: error: layer: it takes HEIGHT"));
    EXPECT_THAT(toString(loadWindField(folder / "scene.osgt").diagnostics), HasSubstr("no wind field"));
}

TEST(Wind, TheStreaksCoverTheGlobeEvenlyAtTheirHeight) {
    UpdatedScene scene;
    const osg::ref_ptr earth = new osg::EllipsoidModel;
    setGlobe(*scene.root, earth);
    setWindField(*scene.root, new WindField({{0.0, {20, 0, 0}}}));
    const osg::ref_ptr<ParticleNode> node = presetNode("windstreaks");
    node->setParameter("radius", 1.274e7);
    node->setParameter("height", 5000.0);
    osg::Matrixd site;
    earth->computeLocalToWorldTransformFromLatLongHeight(0.7, 0.2, 0.0, site);
    scene.add(node)->setMatrix(site);
    scene.update(0.0);
    const std::vector<Particle> particles = node->getSimulation().getParticles();
    expectUniform(particles,
                  [](const Particle& each) { return 0.5 + 0.5 * each.position.z() / each.position.length(); });
    for (const Particle& each : particles) {
        osg::Vec3d place;
        earth->convertXYZToLatLongHeight(each.position.x(), each.position.y(), each.position.z(), place.x(), place.y(),
                                         place.z());
        ASSERT_NEAR(place.z(), 5000.0, 15.0);
    }
}

} // namespace
} // namespace tests
