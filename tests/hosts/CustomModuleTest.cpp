#include "pictures/Hosted.h"

#include <osgParticleLesson/CustomModule.h>

#include <random>

namespace tests {
namespace {

using symbols::Float;
using ModuleStage = ModuleInfo::Stage;

/// Registers the module the first time, and returns its name.
std::string customModule(const std::string& name, ModuleStage stage, std::function<void(ParticleKernel&)> kernel) {
    PropertyInfo amount;
    amount.name = "amount";
    amount.defaultValue = 1.0;
    amount.maximum = 10.0;
    registerModule({name, stage, "Is for a test.", {amount}}, std::move(kernel));
    return name;
}

/// A turned, tilted and scaled place on the globe.
osg::Matrixd anyPlaceOnTheGlobe(std::mt19937& random) {
    std::uniform_real_distribution angle(-1.5, 1.5);
    osg::Matrixd ground;
    osg::ref_ptr(new osg::EllipsoidModel)
        ->computeLocalToWorldTransformFromLatLongHeight(angle(random), 2.0 * angle(random), 100.0, ground);
    const double scale = std::exp(angle(random));
    return osg::Matrixd::scale(scale, scale, scale) *
           osg::Matrixd::rotate(angle(random), osg::X_AXIS, angle(random), osg::Y_AXIS, angle(random), osg::Z_AXIS) *
           ground;
}

class CustomModules : public OnBothBackEnds {
protected:
    /// Plays one particle for two seconds at several places, and visits it with its placement, in local and world
    /// space. Its position and velocity are then in the node's coordinates.
    static void playOne(const std::string& modules,
                        const std::function<void(const Particle&, const osg::Matrixd&)>& visit) {
        std::mt19937 random(7); // NOLINT(cert-msc32-c,cert-msc51-cpp): every run is the same
        for (const std::string space : {"local", "world"}) {
            Hosted host(nodeOf("space " + space + "; sorted false; capacity 1; Burst { count 1 }; " +
                                   "Lifetime { seconds 9 }; " + modules,
                               "step 0.002"),
                        GetParam());
            setGlobe(*host.root, osg::ref_ptr(new osg::EllipsoidModel));
            for (int place = 0; place < 3; ++place) {
                const osg::Matrixd placement = anyPlaceOnTheGlobe(random);
                host.mover->setMatrix(placement);
                host.viewer().frame(0.0);
                host.node->seek(2.0);
                Particle particle = host.particles().at(0);
                const osg::Matrixd toNode = space == "world" ? osg::Matrixd::inverse(placement) : osg::Matrixd();
                particle.position = particle.position * toNode;
                particle.velocity = osg::Matrixd::transform3x3(particle.velocity, toNode);
                SCOPED_TRACE(space + " " + std::to_string(place));
                visit(particle, placement);
            }
        }
    }
};

INSTANTIATE_TEST_SUITE_P(, CustomModules, testing::Values(Backend::Cpu, Backend::Gpu));

TEST_P(CustomModules, AnAccelerationAgainstTheVelocityIsDrag) {
    const std::string brake = customModule("Brake", ModuleStage::Update, [](ParticleKernel& particle) {
        particle.accelerate(particle.velocity() * -2.0);
    });
    playOne("BoxVelocity { velocity 10 0 0 }; " + brake, [](const Particle& particle, const osg::Matrixd&) {
        EXPECT_TRUE(isNear(particle.velocity, {10.0 * std::exp(-4.0), 0, 0}, 0.003));
        EXPECT_TRUE(isNear(particle.position, {5.0 * (1.0 - std::exp(-4.0)), 0, 0}, 0.02));
    });
}

TEST_P(CustomModules, AVelocityIsSetAlongTheEmittersAxesInEveryStage) {
    for (const auto& [name, stage] : {std::pair("Shoot", ModuleStage::Init), std::pair("Steer", ModuleStage::Update)})
        playOne(customModule(name, stage,
                             [](ParticleKernel& particle) {
                                 particle.setVelocity({0.0, particle.number("amount"), 0.0});
                             }) +
                    " { amount 3 }",
                [](const Particle& particle, const osg::Matrixd&) {
                    EXPECT_TRUE(isNear(particle.position, {0, 6, 0}, 0.01));
                });
}

TEST_P(CustomModules, AnAccelerationAgainstThePositionIsASpring) {
    const std::string spring = customModule("Tether", ModuleStage::Update, [](ParticleKernel& particle) {
        particle.accelerate(particle.position() * -1.0);
    });
    playOne("PointShape { center 0 0 2 }; " + spring, [](const Particle& particle, const osg::Matrixd&) {
        EXPECT_TRUE(isNear(particle.position, {0, 0, 2.0 * std::cos(2.0)}, 0.01));
    });
}

TEST_P(CustomModules, UpIsTheGlobesNormal) {
    const std::string lift =
        customModule("Lift", ModuleStage::Update, [](ParticleKernel& particle) { particle.accelerate(particle.up()); });
    playOne(lift, [](const Particle& particle, const osg::Matrixd& placement) {
        const osg::Vec3d place = placement.getTrans();
        const osg::Vec3d normal =
            osg::ref_ptr(new osg::EllipsoidModel)->computeLocalUpVector(place.x(), place.y(), place.z());
        osg::Vec3d up = osg::Matrixd::transform3x3(normal, osg::Matrixd::inverse(placement));
        up.normalize();
        EXPECT_TRUE(isNear(particle.position, up * 2.0, 0.01));
    });
}

TEST_P(CustomModules, ARenderModuleChangesThePicture) {
    const std::string paint = customModule("Paint", ModuleStage::Render, [](ParticleKernel& particle) {
        particle.setSize(4.0);
        particle.setParticleColor({select(particle.age() > 1.0, 1.0, 0.0), 1.0, 0.0, 1.0});
    });
    Hosted host(nodeOf(still + paint), GetParam());
    EXPECT_TRUE(isNear(host.middle(0.0), {0, 1, 0}, 0.01));
    EXPECT_TRUE(isNear(host.middle(1.5), {1, 1, 0}, 0.01));
}

TEST(CustomModuleMistakes, AreErrorsThatNameTheirCause) {
    const Float madeBefore = Float(2.0) * 3.0;
    const std::vector<std::pair<std::function<void(ParticleKernel&)>, std::string>> mistakes{
        {[](ParticleKernel& particle) { particle.number("amont"); }, "unknown property 'amont'"},
        {[](ParticleKernel& particle) { particle.vector("amount"); }, "vector() cannot read 'amount'"},
        {[](ParticleKernel& particle) { particle.isChosen("generation", "last"); }, "unknown choice 'last'"},
        {[](ParticleKernel& particle) { particle.accelerate(particle.up()); }, "accelerate() is for update modules"},
        {[=](ParticleKernel& particle) { particle.setSize(madeBefore); }, "made outside this call"},
        {[=](ParticleKernel& particle) { particle.setSize(particle.size() * madeBefore); }, "made outside this call"},
        {[](ParticleKernel& particle) {
             static const Float keptFromTheFirstCall = particle.random();
             particle.setSize(keptFromTheFirstCall);
         },
         "made outside this call"},
        {[](ParticleKernel&) { throw std::runtime_error("no table"); }, "no table"}};
    int count = 0;
    for (const auto& [kernel, cause] : mistakes) {
        const std::string name = customModule("Mistake" + std::to_string(++count), ModuleStage::Init, kernel);
        Hosted host(new ParticleNode(parseEffect("parameter p 1 range 0 1\nemitter { Rate; Light; GroundCollider; "
                                                 "OnDeath { do emit; target b } }\nemitter b { Rate; " +
                                                 name + " }")),
                    Backend::Cpu);
        EXPECT_EQ(host.middle(0.0) + host.middle(0.5), osg::Vec3d());
        EXPECT_THAT(toString(host.node->getDiagnostics()),
                    testing::AllOf(HasSubstr("error: the kernel of " + name), HasSubstr(cause)));
        EXPECT_EQ(host.node->getSimulation().getCount(), 0U);
    }
}

TEST(AModuleOfYourOwn, IsRefusedIfItWouldCrashOrNotLoad) {
    const auto refusalOf = [](const char* name, const PropertyInfo& property) {
        return registerModule({name, ModuleInfo::Stage::Update, "", {property}}, [](ParticleKernel&) {});
    };
    EXPECT_THAT(refusalOf("NoDefault", {"k"}), HasSubstr("the default of k must have 1 number"));
    EXPECT_THAT(refusalOf("Short", {"k", PropertyInfo::Type::Vector, 0.0}), HasSubstr("must have 3 numbers"));
    EXPECT_THAT(refusalOf("Raw", {"raw", PropertyInfo::Type::Number, 0.0}), HasSubstr("is taken"));
    EXPECT_THAT(refusalOf("Name", {"k", PropertyInfo::Type::Number, 0.0}), HasSubstr("a word of the file format"));
}

} // namespace
} // namespace tests
