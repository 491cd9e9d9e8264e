#include "imports/Imports.h"
#include "pictures/Pictures.h"

#include <osgParticleLesson/Surroundings.h>

#include <osg/Geode>
#include <osg/MatrixTransform>
#include <osg/Switch>
#include <osg/Texture2D>

#include <osgParticle/AccelOperator>
#include <osgParticle/AngularAccelOperator>
#include <osgParticle/AngularDampingOperator>
#include <osgParticle/BounceOperator>
#include <osgParticle/BoxPlacer>
#include <osgParticle/CompositePlacer>
#include <osgParticle/ConstantRateCounter>
#include <osgParticle/DampingOperator>
#include <osgParticle/ExplosionDebrisEffect>
#include <osgParticle/ExplosionEffect>
#include <osgParticle/ExplosionOperator>
#include <osgParticle/FireEffect>
#include <osgParticle/FluidFrictionOperator>
#include <osgParticle/ForceOperator>
#include <osgParticle/ModularProgram>
#include <osgParticle/MultiSegmentPlacer>
#include <osgParticle/OrbitOperator>
#include <osgParticle/ParticleSystemUpdater>
#include <osgParticle/PrecipitationEffect>
#include <osgParticle/SectorPlacer>
#include <osgParticle/SegmentPlacer>
#include <osgParticle/SinkOperator>
#include <osgParticle/SmokeEffect>
#include <osgParticle/SmokeTrailEffect>
#include <osgUtil/SceneView>

#include <array>

namespace tests {

namespace {

namespace op = osgParticle;

/// A real osgParticle fountain, whose parts a test changes.
struct Jet {
    Jet() {
        system->setDefaultAttributes("", true);
        counter->setRateRange(900.0F, 1100.0F);
        emitter->setCounter(counter);
        emitter->setParticleSystem(system);
        program->setParticleSystem(system);
        const osg::ref_ptr updater = new op::ParticleSystemUpdater;
        updater->addParticleSystem(system);
        const osg::ref_ptr geode = new osg::Geode;
        geode->addDrawable(system);
        mount->addChild(emitter);
        for (osg::Node* part : std::initializer_list<osg::Node*>{mount, program, updater, geode}) root->addChild(part);
    }

    template <typename Placer> Placer& place() {
        emitter->setPlacer(new Placer);
        return *static_cast<Placer*>(emitter->getPlacer());
    }

    template <typename Operator> Operator& add() {
        program->addOperator(new Operator);
        return *static_cast<Operator*>(program->getOperator(program->numOperators() - 1));
    }

    op::RadialShooter& shooter() { return *static_cast<op::RadialShooter*>(emitter->getShooter()); }

    osg::ref_ptr<op::ParticleSystem> system = new op::ParticleSystem;
    osg::ref_ptr<op::RandomRateCounter> counter = new op::RandomRateCounter;
    osg::ref_ptr<op::ModularEmitter> emitter = new op::ModularEmitter;
    osg::ref_ptr<op::ModularProgram> program = new op::ModularProgram;
    osg::ref_ptr<osg::MatrixTransform> mount = new osg::MatrixTransform;
    osg::ref_ptr<osg::MatrixTransform> root = new osg::MatrixTransform;
};

std::string convert(osg::Node& scene) {
    OsgParticleConverter converter;
    scene.accept(converter);
    return toString(converter.getDiagnostics());
}

/// Gathers the living particles of either library, in the world.
struct Census : osg::NodeVisitor {
    Census() : osg::NodeVisitor(TRAVERSE_ALL_CHILDREN) {}

    void apply(osg::Node& node) override {
        const osg::Matrixd toWorld = osg::computeLocalToWorld(getNodePath());
        if (auto* system = dynamic_cast<op::ParticleSystem*>(&node))
            for (int index = 0; index < system->numParticles(); ++index)
                if (system->getParticle(index)->isAlive())
                    theirs.emplace_back().position = osg::Vec3d(system->getParticle(index)->getPosition()) * toWorld;
        if (auto* ourNode = dynamic_cast<ParticleNode*>(&node))
            for (const Particle& each : ourNode->getSimulation().getParticles())
                ours.emplace_back().position = ourNode->getEffect()->getEmitters()[0]->get("space").text == "local"
                                                   ? each.position * toWorld
                                                   : each.position;
        traverse(node);
    }

    std::vector<Particle> ours, theirs;
};

/// Updates and culls at 60 Hz, which is where osgParticle simulates.
std::array<Census, 2> play(osg::Node& scene, const std::array<double, 2>& times) {
    const osg::ref_ptr view = new osgUtil::SceneView;
    const osg::ref_ptr stamp = new osg::FrameStamp;
    view->setDefaults();
    view->setSceneData(&scene);
    view->setFrameStamp(stamp);
    view->setViewport(0, 0, 8, 8);
    view->setCullingMode(osg::CullSettings::NO_CULLING);
    std::array<Census, 2> counts;
    for (int index = 0, frame = 0; index < 2; ++index) {
        for (; frame <= std::lround(60.0 * times[index]); ++frame) {
            stamp->setFrameNumber(frame + 1);
            stamp->setSimulationTime(frame / 60.0);
            view->update();
            view->cull();
        }
        scene.accept(counts[index]);
    }
    return counts;
}

void expectSameOnceConverted(const std::function<osg::ref_ptr<osg::Node>()>& build,
                             const std::array<double, 2>& times) {
    const osg::ref_ptr<osg::Node> converted = build();
    convert(*converted);
    const TemporaryFolder folder;
    ASSERT_EQ(toString(saveFile(*converted, folder / "converted.osgt")), "");
    // osgParticle draws a new rate in every frame, which makes one run's count noisy.
    constexpr int runs = 4;
    std::array<std::vector<Particle>, 2> theirs;
    std::srand(1);
    for (int run = 0; run < runs; ++run) {
        const std::array<Census, 2> counts = play(*build(), times);
        for (int index = 0; index < 2; ++index)
            theirs[index].insert(theirs[index].end(), counts[index].theirs.begin(), counts[index].theirs.end());
    }
    const std::array<Census, 2> ours = play(*converted, times);
    for (int index = 0; index < 2; ++index) {
        EXPECT_TRUE(ours[index].theirs.empty());
        std::vector<Particle> repeated;
        for (int run = 0; run < runs; ++run)
            repeated.insert(repeated.end(), ours[index].ours.begin(), ours[index].ours.end());
        expectAlike(repeated, theirs[index], 1e-3);
    }
    EXPECT_TRUE(isNear(momentsOf(play(*makeNode(loadFile(folder / "converted.osgt").object), times)[1].ours).mean,
                       momentsOf(ours[1].ours).mean, 1e-9));
}

using Change = std::pair<std::string, void (*)(Jet&)>;
class ConvertedJet : public testing::TestWithParam<Change> {};

TEST_P(ConvertedJet, HasOsgParticlesFigures) {
    expectSameOnceConverted(
        [] {
            Jet jet;
            jet.counter->setRateRange(1900.0F, 2100.0F);
            GetParam().second(jet);
            return jet.root;
        },
        {1.5, 3.5});
}

const osg::Matrixd askew = osg::Matrixd::rotate(0.7, osg::X_AXIS) * osg::Matrixd::translate(3, 4, 5);

const std::vector<Change> changes{{"Box", [](Jet& jet) { jet.place<op::BoxPlacer>().setXRange(-30.0F, 5.0F); }},
                                  {"Sector",
                                   [](Jet& jet) {
                                       auto& sector = jet.place<op::SectorPlacer>();
                                       sector.setRadiusRange(10.0F, 40.0F);
                                       sector.setPhiRange(0.5F, 2.0F);
                                       jet.shooter().setThetaRange(-1.0F, 0.2F);
                                       jet.shooter().setPhiRange(1.0F, 2.0F);
                                   }},
                                  {"Polyline",
                                   [](Jet& jet) {
                                       auto& line = jet.place<op::MultiSegmentPlacer>();
                                       line.addVertex(0, 0, 0);
                                       line.addVertex(10, 0, 0);
                                       line.addVertex(10, 50, 0);
                                   }},
                                  {"Composite",
                                   [](Jet& jet) {
                                       auto* segment = new op::SegmentPlacer;
                                       segment->setVertexB(30, 0, 0);
                                       auto& both = jet.place<op::CompositePlacer>();
                                       both.addPlacer(new op::BoxPlacer);
                                       both.addPlacer(segment);
                                   }},
                                  {"TimedCounter",
                                   [](Jet& jet) {
                                       auto* counter = new op::ConstantRateCounter;
                                       counter->setMinimumNumberOfParticlesToCreate(50);
                                       jet.emitter->setCounter(counter);
                                       jet.emitter->setEndless(false);
                                       jet.emitter->setStartTime(0.3);
                                       jet.emitter->setLifeTime(1.0);
                                       jet.emitter->setResetTime(2.0);
                                   }},
                                  {"TurnedEmitter",
                                   [](Jet& jet) {
                                       jet.mount->setMatrix(askew);
                                       jet.add<op::AccelOperator>().setToGravity();
                                   }},
                                  {"TurnedScene",
                                   [](Jet& jet) {
                                       jet.root->setMatrix(askew);
                                       jet.add<op::ForceOperator>().setForce({0.5F, 0, -1});
                                   }},
                                  {"AbsoluteEmitter",
                                   [](Jet& jet) {
                                       jet.root->setMatrix(askew);
                                       jet.emitter->setReferenceFrame(op::Emitter::ABSOLUTE_RF);
                                   }},
                                  {"TwoEmitters",
                                   [](Jet& jet) {
                                       const osg::ref_ptr second =
                                           osg::clone(jet.emitter.get(), osg::CopyOp::SHALLOW_COPY);
                                       second->setParticleSystem(jet.system);
                                       op::Particle brief;
                                       brief.setLifeTime(1.0);
                                       second->setParticleTemplate(brief);
                                       jet.root->insertChild(0, second);
                                       jet.mount->setMatrix(askew);
                                   }},
                                  {"Friction",
                                   [](Jet& jet) {
                                       jet.add<op::FluidFrictionOperator>().setWind({4, 0, 0});
                                   }},
                                  {"Damping", [](Jet& jet) { jet.add<op::DampingOperator>().setDamping(0.2F); }},
                                  {"Orbit",
                                   [](Jet& jet) {
                                       auto& orbit = jet.add<op::OrbitOperator>();
                                       orbit.setCenter({9, 0, 9});
                                       orbit.setMagnitude(400.0F);
                                       orbit.setEpsilon(5.0F);
                                   }},
                                  {"Explosion",
                                   [](Jet& jet) {
                                       auto& blast = jet.add<op::ExplosionOperator>();
                                       blast.setCenter({3, 0, 0});
                                       blast.setRadius(6.0F);
                                       blast.setSigma(2.0F);
                                       blast.setMagnitude(2000.0F);
                                   }},
                                  {"BouncePlane",
                                   [](Jet& jet) {
                                       auto& bounce = jet.add<op::BounceOperator>();
                                       bounce.addPlaneDomain(osg::Plane(0, 0, 1, -8));
                                       bounce.setResilience(0.7F);
                                       bounce.setFriction(0.4F);
                                   }},
                                  {"BounceFromAbove",
                                   [](Jet& jet) {
                                       jet.place<op::BoxPlacer>().setZRange(10.0F, 11.0F);
                                       jet.shooter().setThetaRange(2.6F, 3.1F);
                                       jet.add<op::BounceOperator>().addPlaneDomain(osg::Plane(0, 0, 1, -5));
                                   }},
                                  {"BounceDisk",
                                   [](Jet& jet) {
                                       auto& bounce = jet.add<op::BounceOperator>();
                                       bounce.addDiskDomain({1, 0, 8}, {0, 0, 1}, 2.0F);
                                       bounce.setResilience(0.7F);
                                   }},
                                  {"Sinks",
                                   [](Jet& jet) {
                                       auto& sink = jet.add<op::SinkOperator>();
                                       sink.addPlaneDomain(osg::Plane(1, 0, 0, -2));
                                       sink.addSphereDomain({0, 3, 12}, 3.0F);
                                       sink.addBoxDomain({-9, -9, 16}, {9, 9, 30});
                                   }},
                                  {"LateProgram", [](Jet& jet) {
                                       jet.add<op::AccelOperator>().setAcceleration({9, 0, 0});
                                       jet.program->setEndless(false);
                                       jet.program->setStartTime(1.0);
                                       jet.program->setLifeTime(1.5);
                                   }}};

INSTANTIATE_TEST_SUITE_P(, ConvertedJet, testing::ValuesIn(changes), [](const auto& info) { return info.param.first; });

template <typename Preset> void expectPresetConverted(float intensity, const std::array<double, 2>& times) {
    SCOPED_TRACE(typeid(Preset).name());
    expectSameOnceConverted(
        [&] {
            const osg::ref_ptr preset = new Preset(false);
            preset->setTextureFileName("");
            preset->setScale(3.0F);
            preset->setIntensity(intensity);
            preset->setWind({2, 0, 0});
            preset->setAutomaticSetup(true);
            preset->buildEffect();
            osg::ref_ptr root = new osg::Group;
            root->addChild(preset);
            return root;
        },
        times);
}

TEST(ConvertedPresets, HaveOsgParticlesFigures) {
    expectPresetConverted<op::FireEffect>(300.0F, {1.5, 3.0});
    expectPresetConverted<op::SmokeEffect>(600.0F, {2.0, 4.0});
    expectPresetConverted<op::ExplosionEffect>(100.0F, {0.6, 1.0});
    expectPresetConverted<op::ExplosionDebrisEffect>(100.0F, {0.6, 1.0});
}

osg::ref_ptr<osg::Image> pictureAt2(osg::Node* scene) {
    FlatView view(scene);
    for (int frame = 0; frame < 120; ++frame) view.viewer().frame(frame / 60.0);
    return view.capture(2.0);
}

TEST(ConvertedPicture, LooksLikeOsgParticles) {
    SKIP_WITHOUT_FIXED_FUNCTION();
    const osg::ref_ptr sprite = new osg::Image;
    sprite->allocateImage(16, 16, 1, GL_RGBA, GL_UNSIGNED_BYTE);
    for (int texel = 0; texel < 256; ++texel)
        sprite->setColor(texel < 128 ? osg::Vec4(1, 0.2F, 0, 0.2F) : osg::Vec4(0, 0.4F, 1, 0.6F), texel % 16,
                         texel / 16);
    for (const std::string way : {"adds", "covers", "turns", "spins", "spins fixed"}) {
        const auto build = [&] {
            Jet jet;
            if (way.find("spins") == 0) jet.shooter().setInitialRotationalSpeedRange({0, 0, 1}, {0, 0, 1});
            if (way == "spins fixed") {
                jet.system->setParticleAlignment(op::ParticleSystem::FIXED);
                jet.system->setAlignVectors({1, 0, 0}, {0, 1, 0});
            }
            if (way == "turns") jet.add<op::AngularAccelOperator>().setAngularAcceleration({0, 0, 1.5F});
            jet.counter->setRateRange(60.0F, 60.0F);
            jet.shooter().setThetaRange(1.0F, 1.0F);
            jet.shooter().setPhiRange(0.0F, 0.0F);
            jet.shooter().setInitialSpeedRange(2.0F, 2.0F);
            jet.system->setDefaultAttributes("", way != "covers");
            jet.system->getStateSet()->setTextureAttributeAndModes(0, new osg::Texture2D(sprite));
            jet.system->getDefaultParticleTemplate().setSizeRange({0.3F, 0.9F});
            jet.system->getDefaultParticleTemplate().setAlphaRange({0.3F, 0.05F});
            jet.root->setMatrix(osg::Matrixd::scale(1.5, 1.5, 1.5) * osg::Matrixd::translate(-2, 0, -1));
            if (way == "spins fixed") jet.root->preMult(osg::Matrixd::rotate(1.0, osg::X_AXIS));
            jet.root->addChild(osg::createTexturedQuadGeometry({-2, 1, -2}, {1, 0, 0}, {0, 0, 1}));
            return jet.root;
        };
        const osg::ref_ptr<osg::Node> scene = build();
        EXPECT_EQ(convert(*scene), "");
        const TemporaryFolder folder;
        saveFile(*scene, folder / "converted.osgb");
        const osg::ref_ptr<osg::Image> ours = pictureAt2(makeNode(loadFile(folder / "converted.osgb").object));
        const osg::ref_ptr<osg::Image> theirs = pictureAt2(build());
        double difference = 0.0;
        for (int pixel = 0; pixel < 10000; ++pixel)
            difference +=
                (pixelAt(*ours, pixel % 100, pixel / 100) - pixelAt(*theirs, pixel % 100, pixel / 100)).length();
        EXPECT_LT(difference, 0.05 * Light(*theirs).total) << way;
    }
}

class SwitchedJetWithTrail : public testing::Test {
protected:
    SwitchedJetWithTrail() {
        chooser->addChild(jet.emitter, true);
        chooser->addChild(new osg::Group, false);
        jet.mount->replaceChild(jet.emitter, chooser);
        jet.root->addChild(new op::SmokeTrailEffect(osg::Vec3()));
        convert(*jet.root);
    }

    Jet jet;
    const osg::ref_ptr<osg::Switch> chooser = new osg::Switch;
};

TEST_F(SwitchedJetWithTrail, KeepsTheChildrenOfASwitch) {
    EXPECT_EQ(chooser->getValueList(), (std::vector<bool>{true, false}));
}

TEST_F(SwitchedJetWithTrail, LeavesItsParticlesBehindInTheWorld) {
    EXPECT_EQ(findParticleNodes(*chooser).at(0)->getEffect()->getEmitters()[0]->get("space").text, "world");
}

TEST_F(SwitchedJetWithTrail, DrawsItsTrailAsARibbon) {
    const EmitterConfig::Modules& modules =
        findParticleNodes(*jet.root).at(1)->getEffect()->getEmitters()[0]->getModules();
    EXPECT_TRUE(
        std::any_of(modules.begin(), modules.end(), [](const auto& module) { return module->getType() == "Ribbon"; }));
}

TEST(Converter, LeavesASystemWithAUsersSubclassAsItIs) {
    struct Sideways : op::AccelOperator {};
    Jet jet;
    jet.system->setName("mine");
    jet.add<Sideways>();
    EXPECT_THAT(
        convert(*jet.root),
        HasSubstr("warning: system 'mine': it is left as it is, because its operator is a class of the program's own"));
    EXPECT_NEAR(play(*jet.root, {0.5, 1.0})[1].theirs.size(), 1000, 50);
}

TEST(Converter, SaysWhatItCannotKeepOfATurn) {
    Jet jet;
    jet.add<op::AngularAccelOperator>().setAngularAcceleration({1, 0, 1});
    jet.add<op::AngularDampingOperator>().setDamping(0.5F);
    EXPECT_THAT(convert(*jet.root), testing::AllOf(HasSubstr("not round X or Y"), HasSubstr("slower spin")));
}

TEST(Converter, PrecipitationBecomesThePresetOfItsKindRateAndWind) {
    for (const auto& [isSnow, intensity, rate] :
         {std::tuple(false, 0.5F, 4.0), {false, 1.0F, 16.0}, {true, 0.5F, 1.0}}) {
        const osg::ref_ptr old = new op::PrecipitationEffect;
        isSnow ? old->snow(intensity) : old->rain(intensity);
        old->setWind({3, 1, 0});
        const osg::ref_ptr root = new osg::Group;
        root->addChild(old);
        EXPECT_EQ(convert(*root), "");
        const ParticleNode& node = dynamic_cast<ParticleNode&>(*root->getChild(0));
        EXPECT_EQ(node.getEffect()->getName(), isSnow ? "Snowfall" : "Rain");
        EXPECT_NEAR(node.getParameter("rate").value(), rate, 1e-4);
        EXPECT_EQ(getWind(node), osg::Vec3d(3, 1, 0));
    }
}

TEST(Converter, BirthsOnTheWayKeepTheEmittersTimes) {
    Jet jet;
    jet.counter->setRateRange(0.0F, 0.0F);
    jet.emitter->setNumParticlesToCreateMovementCompensationRatio(1.0F);
    jet.emitter->setEndless(false);
    jet.emitter->setStartTime(1.0);
    jet.emitter->setLifeTime(0.5);
    jet.emitter->setResetTime(2.0);
    convert(*jet.root);
    Simulation simulation(findParticleNodes(*jet.root).at(0)->getEffect());
    // It flies 10 m/s, and leaves a particle every 0.2 m.
    for (const auto& [time, born] : std::map<double, int>{{0.0, 0}, {0.9, 0}, {2.9, 25}, {3.9, 50}}) {
        simulation.setPlacement(osg::Matrixd::translate(10.0 * time, 0, 0));
        simulation.advanceTo(time);
        EXPECT_NEAR(simulation.getBornCount(), born, 1) << time;
    }
}

} // namespace

} // namespace tests
